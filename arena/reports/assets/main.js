function claimLine(claim) {
  const mark = { refuted: "✗", no_fault_found: "?" }[claim.verdict] ?? "✓";
  const watch = () => openDialog(claim.replay.title, replay(claim.replay));
  return make(
    "p",
    {},
    make("span", { class: `verdict ${claim.verdict}` }, `${mark} ${claim.verdict.replaceAll("_", " ")}`),
    ` ${claim.title} `,
    claim.surprise ? make("span", { class: "alarm" }, `Expected: ${claim.surprise}. `) : null,
    claim.replay ? make("button", { class: "link", onclick: watch }, "Watch it lose") : null,
  );
}

// Neighbouring claims with one note are one statement, tried under several rule sets.
function showClaims() {
  let [note, lines] = [null, null];
  for (const claim of DATA.claims) {
    if (claim.note !== note) {
      [note, lines] = [claim.note, make("div")];
      byId("claim-list").append(make("li", {}, note ? make("p", {}, note) : null, lines));
    }
    lines.append(claimLine(claim));
  }
}

showLeaderboard();
showHeatMap();
showStarts();
showClaims();
showTrend();
