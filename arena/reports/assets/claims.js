const VERDICT_LOOKS = { refuted: ["✗", "bad"], bot_missing: ["?", "bad"], no_fault_found: ["?", "warn"], holds: ["✓", "good"], proved: ["✓", "good"] };
const WEAKEST_FIRST = Object.keys(VERDICT_LOOKS);
const MOST_STATEMENTS_AT_A_GLANCE = 15;

function verdictBadge(claim) {
  const [mark, look] = VERDICT_LOOKS[claim.verdict];
  return make("span", { class: `badge ${look}` }, `${mark} ${claim.verdictTitle}`);
}

const surpriseOf = (claim) => (claim?.surprise ? make("span", { class: "alarm" }, ` ${claim.surprise} `) : null);

function claimLine(claim) {
  const watchLoss = () => openDialog({ claim: claim.game.id });
  return make("p", {}, verdictBadge(claim), ` ${claim.title} `, surpriseOf(claim), claim.game ? linkButton(say("Watch it lose"), watchLoss) : null);
}

// A statement is as sure as the weakest of its claims, and opens to them. A claim with no note stands for itself.
function statementItem(text, claims) {
  if (claims.length === 1 && claims[0].title === text) return make("li", {}, claimLine(claims[0]));
  const weakest = WEAKEST_FIRST.map((verdict) => claims.find((claim) => claim.verdict === verdict)).find(Boolean);
  const summary = [verdictBadge(weakest), ` ${text}`, surpriseOf(claims.find((claim) => claim.surprise))];
  return make("li", {}, folded(`claims${DATA.claims.findIndex((claim) => claim.statement === text)}`, summary, claims.map(claimLine)));
}

function drawClaims() {
  const isOverall = scopeOf(view) === DATA.scopes[0];
  const statements = new Map();
  for (const claim of DATA.claims.filter((each) => isOverall || each.ruleSets.includes(view.rules))) {
    statements.set(claim.statement, [...(statements.get(claim.statement) ?? []), claim]);
  }
  const items = [...statements].map(([text, claims]) => statementItem(text, claims));
  const look = items.length > MOST_STATEMENTS_AT_A_GLANCE ? "lines tall" : "lines";
  byId("claim-list").replaceChildren(items.length ? make("ul", { class: look }, items) : note(say("No claim is about this rule set.")));
  byId("tally").hidden = !isOverall;
}
