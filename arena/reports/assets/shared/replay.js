// A game to step through, and a game in progress. Both take the result of `replay_data` in arena/reports/replays.py.

const AUTOPLAY_MILLISECONDS = 1100;
const REPLY_MILLISECONDS = 650;
const CONTROL_ICONS = {
  start: "M6 5v14M18 5l-8 7 8 7z",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  play: "M7 5l12 7-12 7z",
  pause: "M8 5v14M16 5v14",
  toBlunder: "M8 8a4 4 0 1 1 6 3.5c-1.5 1-2 1.5-2 3.5M12 19.5v.1",
};

// What the move that led to this step was, and at the last step, how the game ended.
function tellStep(game, step) {
  const { players } = game;
  const number = game.skipped + step;
  const sentences = [];
  if (number === 0) {
    sentences.push(say("First to move: {first}. Second: {second}.", { first: players[0], second: players[1] }));
  } else if (step === 0) {
    sentences.push(say("This is the game after move {number}.", { number }));
  } else {
    const values = { number, player: players[game.moverAt(step - 1)], move: game.moves[step - 1] };
    if (number === 1 && game.rules.roll) sentences.push(say("Move {number}: {player} rolled {move}.", values));
    else if (game.hasSquares) sentences.push(say("Move {number}: {player} played {move}.", values));
    else if (game.rules.verb === "takes") sentences.push(say("Move {number}: {player} took {move}.", values));
    else if (game.rules.verb === "adds") sentences.push(say("Move {number}: {player} added {move}.", values));
    else sentences.push(say("Move {number}: {player} left {move}.", values));
  }
  if (game.blunderAt(step)) sentences.push(make("strong", { class: "blunder-note" }, game.blunderAt(step)));
  if (step === game.moves.length) {
    if (number < game.length) sentences.push(say("The game goes on to move {number}.", { number: game.length }));
    sentences.push(make("strong", {}, game.end));
  }
  return sentences.flatMap((sentence) => [sentence, " "]);
}

// A move of several piles is too long for the history, which gives its number.
const shortMove = (game, at) => String(game.rules.verb === "leaves" ? game.skipped + at + 1 : game.moves[at]);

// `step` is where it opens, and `onStep` hears of each step that is shown. With `suspense`, nothing tells of later moves.
function replay(data, index, { autoplay = false, suspense = false, step = 0, onStep = () => {} } = {}) {
  const game = gameOf(data, index);
  const lastStep = game.moves.length;
  const board = make("div");
  const story = make("p", { class: "story", "aria-live": "polite" });
  let timer = null;

  const titles = { start: say("Rewind"), back: say("Back"), next: say("Next"), play: say("Autoplay"), pause: say("Pause"), toBlunder: say("Next blunder") };
  const blunders = Object.keys(game.blunders).map(Number);
  const targets = {
    start: () => 0,
    back: () => Math.max(step - 1, 0),
    next: () => Math.min(step + 1, lastStep),
    toBlunder: () => blunders.find((blunder) => blunder > step) ?? blunders[0],
  };
  const controls = {};
  for (const name of Object.keys(targets)) controls[name] = label(make("button", { type: "button", onclick: () => goTo(targets[name]()) }), name);
  const playButton = make("button", { type: "button", class: "primary", onclick: () => (timer ? pause() : play()) });

  const history = game.moves.map((_, at) => {
    const button = make("button", { type: "button", class: `seat-${game.moverAt(at)}`, tabindex: -1, onclick: () => goTo(at + 1) }, shortMove(game, at));
    button.classList.toggle("blunder", blunders.includes(at + 1));
    return button;
  });

  function label(button, name) {
    button.replaceChildren(icon(CONTROL_ICONS[name]), make("span", { class: "label" }, titles[name]));
    button.setAttribute("aria-label", titles[name]);
    return button;
  }

  function show(newStep) {
    step = newStep;
    board.replaceChildren(drawBoard(game, step));
    story.replaceChildren(...tellStep(game, step));
    history.forEach((button, at) => {
      button.setAttribute("aria-current", at + 1 === step);
      button.hidden = suspense && at >= step;
    });
    controls.toBlunder.hidden = blunders.length === 0 || (suspense && step < lastStep);
    for (const [name, button] of Object.entries(controls)) button.setAttribute("aria-disabled", targets[name]() === step);
    onStep(step);
  }

  function goTo(newStep) {
    pause();
    show(newStep);
  }

  function play() {
    if (step === lastStep) show(0);
    timer = setInterval(advance, AUTOPLAY_MILLISECONDS);
    label(playButton, "pause");
  }

  function advance() {
    if (element.isConnected) show(targets.next());
    if (step === lastStep || !element.isConnected) pause();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    label(playButton, "play");
  }

  function onKey(event) {
    const target = { ArrowLeft: targets.back, ArrowRight: targets.next }[event.key];
    if (target && !event.altKey) goTo(target());
  }

  const element = make(
    "div",
    { class: "replay", onkeydown: onKey },
    board,
    story,
    make("div", { class: "replay-controls" }, controls.start, controls.back, playButton, controls.next, controls.toBlunder),
    make("div", { class: "history" }, history),
  );
  goTo(Math.min(Math.max(step, 0), lastStep));
  if (autoplay) play();
  return element;
}

// The last position of a game, whose legal moves submit `field`. The moves after the first `since` are played out first.
function liveBoard(data, { field, since = null, starred = [] }) {
  const game = gameOf(data, 0);
  const lastStep = game.moves.length;
  const board = make("div", { tabindex: -1 });
  const story = make("p", { class: "story", "aria-live": "polite" });
  const history = make("div", { class: "history", "aria-hidden": "true" });

  function show(step) {
    const hadFocus = board.contains(document.activeElement);
    const isLast = step === lastStep;
    board.replaceChildren(drawBoard(game, step, isLast ? { field, starred } : {}));
    story.replaceChildren(...tellStep(game, step));
    history.replaceChildren(...game.moves.slice(0, step).map((_, at) => make("span", { class: `seat-${game.moverAt(at)}` }, shortMove(game, at))));
    if (hadFocus) board.focus({ preventScroll: true });
    if (!isLast) setTimeout(() => show(step + 1), REPLY_MILLISECONDS);
  }

  show(since === null ? lastStep : Math.min(Math.max(since + 1 - game.skipped, 0), lastStep));
  return make("div", { class: "live-board" }, board, story, history);
}
