// Ties the controls and the sections to the address.

function drawControls() {
  const scope = scopeOf(view);
  const found = foundBot(view);
  byId("rules").selectedIndex = DATA.scopes.indexOf(scope);
  if (byId("find").value !== view.find) byId("find").value = view.find;
  for (const badge of document.querySelectorAll("main .scope")) badge.textContent = scope.title;
  let status = "";
  if (found !== null) status = say("Enter opens {bot}.", { bot: NAMES[found] });
  else if (simplified(view.find)) status = say("No bot's name holds '{text}'.", { text: view.find });
  byId("found").textContent = status;
}

// A link from an earlier night may name what this page no longer holds. Null if all is here.
function whatIsGone() {
  if (view.bot && !NAMES.includes(view.bot)) {
    return { text: say("The link is to the bot '{name}', which is not in this run.", { name: view.bot }), without: CLOSED };
  }
  if (view.claim && !dialogContent()) return { text: say("The link is to a game that is no longer on this page."), without: CLOSED };
  if (view.rules && scopeOf(view).name !== view.rules) {
    return { text: say("The link is to the rule set '{name}', which is not in this run.", { name: view.rules }), without: { rules: "" } };
  }
  return null;
}

function drawGone() {
  const gone = whatIsGone();
  byId("gone").hidden = gone === null;
  byId("gone").querySelector("span").textContent = gone?.text ?? "";
}

function startControls() {
  byId("rules").append(...DATA.scopes.map((scope) => make("option", {}, scope.title)));
  byId("rules").closest("label").hidden = DATA.scopes.length < 2;
  byId("rules").addEventListener("change", (event) => go({ rules: DATA.scopes[event.target.selectedIndex].name }));
  byId("find").addEventListener("input", (event) => amend({ find: event.target.value, rows: "" }));
  byId("controls").addEventListener("submit", (event) => {
    event.preventDefault();
    const found = foundBot(view);
    if (found !== null) openDialog({ bot: NAMES[found] });
  });
  for (const link of document.querySelectorAll("nav a")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      go({ section: link.hash.slice(1) });
      showSection();
    });
  }
  byId("gone").querySelector("button").addEventListener("click", () => amend(whatIsGone().without));
  watch(["rules", "find"], drawControls);
  watch(["rules", "bot", "claim"], drawGone);
}

function showSection() {
  const section = [...document.querySelectorAll("section")].find((each) => each.id === view.section);
  section?.focus({ preventScroll: true });
  section?.scrollIntoView();
}

startControls();
startLeaderboard();
if (byId("forfeits")) watch(["rules"], drawForfeits);
if (byId("heads")) watch(["rules", "find"], drawHeatMap);
if (byId("starts")) watch(["rules", "find"], drawStarts);
if (DATA.claims.length) watch(["rules"], drawClaims);
if (DATA.trend) watch(["rules", "find"], drawTrend);
startDialog();
startFolds();

byId("dialog").addEventListener("keydown", passArrowKeys);
addEventListener("popstate", showAddress);
addEventListener("pageshow", drawControls); // a browser may put back what the controls held when the page was left
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redrawAll);
showAddress();
if (!byId("dialog").open) showSection();
