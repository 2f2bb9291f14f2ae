const MOST_FORFEIT_ROWS = 200;

// By bot, and then by the number of the kind: the games forfeited in this scope.
function forfeitsIn(scope) {
  const found = new Map();
  for (const [bot, rules, kind, games] of DATA.forfeits.rows) {
    if (!inScope(scope, DATA.ruleSets[rules].name)) continue;
    if (!found.has(bot)) found.set(bot, new Map());
    found.get(bot).set(kind, (found.get(bot).get(kind) ?? 0) + games);
  }
  return found;
}

function forfeitLines(kinds) {
  return [...kinds].map(([kind, games]) => {
    const count = amount(Math.round(100 * games) / 100);
    return make("div", {}, fill(WORDS.forfeited, { kind: DATA.forfeits.kinds[kind], count }));
  });
}

function drawForfeits() {
  const forfeits = [...forfeitsIn(scopeOf(view))];
  const shown = forfeits.slice(0, MOST_FORFEIT_ROWS);
  const items = shown.map(([bot, kinds]) => make("li", {}, make("div", {}, botButton(bot)), make("div", {}, forfeitLines(kinds))));
  const content = [items.length ? make("ul", { class: "lines tall" }, items) : note(WORDS.noForfeits)];
  if (shown.length < forfeits.length) content.push(note(fill(WORDS.firstBots, { shown: shown.length, total: forfeits.length })));
  byId("forfeit-list").replaceChildren(...content);
}
