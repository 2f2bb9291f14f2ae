const VERDICT_LOOKS = { refuted: ["✗", "bad"], no_fault_found: ["?", "warn"] };

function claimLine(claim) {
  const [mark, look] = VERDICT_LOOKS[claim.verdict] ?? ["✓", "good"];
  const watchLoss = () => openDialog({ claim: claim.game.id });
  return make(
    "p",
    {},
    make("span", { class: `badge ${look}` }, `${mark} ${claim.verdictTitle}`),
    ` ${claim.title} `,
    claim.surprise ? make("span", { class: "alarm" }, `${claim.surprise} `) : null,
    claim.game ? linkButton(WORDS.watchItLose, watchLoss) : null,
  );
}

// Neighbouring claims with one note are one statement, tried under several rule sets.
function drawClaims() {
  const statements = [];
  for (const claim of DATA.claims.filter((each) => scopeOf(view) === DATA.scopes[0] || each.ruleSets.includes(view.rules))) {
    if (claim.note !== statements.at(-1)?.note) statements.push({ note: claim.note, lines: [] });
    statements.at(-1).lines.push(claimLine(claim));
  }
  const items = statements.map((each) => make("li", {}, each.note ? make("p", {}, each.note) : null, make("div", {}, each.lines)));
  byId("claim-list").replaceChildren(items.length ? make("ul", { class: "lines" }, items) : note(WORDS.noClaims));
}
