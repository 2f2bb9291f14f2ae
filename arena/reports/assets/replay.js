const MOST_COUNTERS = 120;
const MOST_FACES = 50;

// A circle for each counter, or with a huge pile, for each of the few that are about to be taken.
function drawCounters(game, rules, pile, moved) {
  const shown = Math.min(game.piles[0], MOST_COUNTERS);
  const hidden = game.piles[0] - shown - MOST_COUNTERS * Math.floor(Math.max(0, game.piles[0] - pile - 1) / MOST_COUNTERS);
  const circles = Array.from({ length: shown }, (_, at) => {
    const counter = Math.max(0, hidden) + (rules.up ? shown - at : at + 1);
    const isMoved = counter > pile && counter <= pile + moved;
    return make("i", { class: isMoved ? "moved" : counter <= pile !== rules.up ? "there" : null });
  });
  const more = hidden > 0 ? make("span", { class: "muted" }, `and ${amount(hidden)} more`) : null;
  return make("div", { class: "counters", "aria-hidden": "true" }, circles, more);
}

function drawFaces(rules, pile, barred) {
  const look = (move) => (barred.includes(move) ? "barred" : move > pile ? "too-big" : null);
  const faces = rules.moves.length > MOST_FACES ? [] : rules.moves.map((move) => make("b", { class: look(move), "aria-hidden": "true" }, String(move)));
  const note = barred.length ? `Barred now: ${barred.slice(0, MOST_FACES).join(", ")}` : "No move is barred";
  return make("div", { class: "faces" }, faces, make("span", { class: "muted" }, note));
}

function tellStep(game, rules, step) {
  const number = game.skipped + step;
  const parts = [];
  if (step === 0) {
    parts.push(number ? `After ${amount(number)} moves.` : `${game.players[0]} moves first, and ${game.players[1]} second.`);
  } else {
    const verb = rules.roll && number === 1 ? "rolls" : rules.up ? "adds" : "takes";
    parts.push(`Move ${amount(number)}: ${game.players[(number - 1) % 2]} ${verb} ${game.moves[step - 1]}. `);
    const better = game.better[step - 1];
    if (better) parts.push(make("span", { class: "alarm" }, `Blunder: ${either(better)} would have won.`));
  }
  if (step === game.moves.length) {
    parts.push(number < game.length ? ` The game goes on to move ${amount(game.length)}. ` : " ", game.end);
  }
  return parts;
}

function replay(game) {
  const rules = DATA.rules[game.rules];
  const board = make("div");
  const story = make("p", { class: "story", "aria-live": "polite" });
  let step = 0;
  const control = (text, target) => {
    const button = make("button", { onclick: () => show(target()) }, text);
    return { button, target };
  };
  const nextBlunder = () => Object.keys(game.better).map((at) => Number(at) + 1).find((at) => at > step) ?? step;
  const controls = [
    control("Start", () => 0),
    control("Back", () => Math.max(0, step - 1)),
    control("Next", () => Math.min(game.moves.length, step + 1)),
    control("To blunder", nextBlunder),
  ];
  const steps = game.moves.map((move, at) => {
    const look = game.better[at] ? "blunder" : (game.skipped + at) % 2 ? "second" : null;
    return make("button", { class: look, tabindex: -1, title: `Move ${game.skipped + at + 1}`, onclick: () => show(at + 1) }, move + (game.better[at] ? "?" : ""));
  });

  function show(newStep) {
    step = newStep;
    const pile = game.piles[step];
    const count = rules.up ? `Total: ${amount(game.start - pile)} of ${amount(game.start)}` : `Pile: ${amount(pile)}`;
    board.replaceChildren(make("div", { class: "count" }, count), drawCounters(game, rules, pile, step ? game.moves[step - 1] : 0), drawFaces(rules, pile, game.barred[step]));
    story.replaceChildren(...tellStep(game, rules, step));
    steps.forEach((button, at) => button.setAttribute("aria-current", at + 1 === step));
    for (const { button, target } of controls) button.setAttribute("aria-disabled", target() === step);
  }

  function onKey(event) {
    const used = { ArrowLeft: controls[1], ArrowRight: controls[2] }[event.key];
    if (used && event.target.tagName !== "SELECT") show(used.target());
  }

  show(0);
  byId("dialog").onkeydown = onKey;
  return make(
    "div",
    { class: "replay" },
    make("p", { class: "muted" }, rules.words),
    board,
    story,
    make("div", { class: "steps" }, controls.map(({ button }) => button), make("span", { class: "muted" }, "or ← →")),
    make("div", { class: "steps" }, steps),
  );
}

function replayChooser(games) {
  const select = make("select", { "aria-label": "Game" });
  const place = make("div");
  const chooser = make("div", {}, make("label", {}, select), games.length > 1 ? null : games[0].title, place);
  offer(select, games.map((game) => `${game.title}, from ${amount(game.start)}`), (at) => place.replaceChildren(replay(games[at])));
  return chooser;
}
