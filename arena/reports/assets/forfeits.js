const MOST_FORFEIT_ROWS = 200;

// By bot, and then by the number of the kind: the games forfeited in this scope, and the first cause.
function forfeitsIn(scope) {
  const found = new Map();
  for (const { bot, rules, kind, cause, games } of DATA.forfeits) {
    if (!inScope(scope, DATA.ruleSets[rules].name)) continue;
    if (!found.has(bot)) found.set(bot, new Map());
    if (!found.get(bot).has(kind)) found.get(bot).set(kind, { cause, games: 0 });
    found.get(bot).get(kind).games += games;
  }
  return found;
}

function forfeitLines(kinds) {
  return [...kinds.values()].map(({ cause, games }) => {
    const count = amount(Math.round(100 * games) / 100);
    return make("div", {}, say("{kind}. Games forfeited: {count}.", { kind: cause, count }));
  });
}

function drawForfeits() {
  const forfeits = [...forfeitsIn(scopeOf(view))];
  const shown = forfeits.slice(0, MOST_FORFEIT_ROWS);
  const items = shown.map(([bot, kinds]) => make("li", {}, make("div", {}, botButton(bot)), make("div", {}, forfeitLines(kinds))));
  const content = [items.length ? make("ul", { class: "lines tall" }, items) : note(say("No forfeits."))];
  if (shown.length < forfeits.length) {
    content.push(note(say("These are the first {shown} of {total} bots.", { shown: shown.length, total: forfeits.length })));
  }
  byId("forfeit-list").replaceChildren(...content);
}
