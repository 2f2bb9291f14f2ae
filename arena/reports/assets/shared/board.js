// Draws one position of a game from `replay_data` in arena/reports/replays.py. No rule of the game is known here.

const ROW = 10;
const MOST_COUNTERS = 100;
const MOST_SQUARES = 70;
const FEW = 40;
const FEW_FACES = 12;
const CROWN = "M4 18h16l1-11-5 4-4-7-4 7-5-4z";

// The places of a die's pips on a grid of three by three, counted by rows.
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };

// A game with its shared parts looked up. Its step 0 is the position before the first move that it holds.
function gameOf(data, index) {
  Object.assign(TRANSLATIONS, data.words);
  const game = data.games[index];
  const piles = game.piles.map((each) => each.map((pile) => pile + game.least));
  return {
    ...game,
    piles,
    rules: data.rules[game.rules],
    players: game.players.map((at) => data.texts[at]),
    end: data.texts[game.end],
    hasSquares: data.pictures[game.pictures[0]].rows.length > 0,
    pileAt: (step) => piles[step][0],
    pictureAt: (step) => data.pictures[game.pictures[step]],
    blunderAt: (step) => data.texts[game.blunders[step]] ?? null,
    moverAt: (step) => (game.skipped + step) % 2,
  };
}

// With a `field`, the legal moves are controls that submit it. The moves in `starred` get a star.
function drawBoard(game, step, { field = null, starred = [] } = {}) {
  const pile = game.pileAt(step);
  const players = (count) => make("div", { class: "players" }, drawPlayer(game, step, 0), make("div", { class: "count" }, count), drawPlayer(game, step, 1));
  if (game.hasSquares) return make("div", { class: "board" }, players(null), drawGrid(game, step, field, starred));
  if (game.rules.verb === "leaves") return make("div", { class: "board" }, players(null), drawPiles(game, step, field, starred));
  return make(
    "div",
    { class: "board" },
    players(game.goal ? say("Total: {total} of {goal}", { total: game.goal - pile, goal: game.goal }) : say("Pile: {pile}", { pile })),
    make("div", { class: "playing-field", "aria-hidden": "true" }, game.goal ? drawTrack(game, step) : drawCounters(game, step)),
    make("div", { class: "moves" }, drawMoves(game, step, field, starred), make("small", {}, game.pictureAt(step).notes)),
  );
}

function drawPlayer(game, step, seat) {
  const isOver = game.winner !== null && game.skipped + step === game.length;
  const hasWon = isOver && game.winner === seat;
  const player = make("div", { class: `player seat-${seat}` }, hasWon ? icon(CROWN) : make("i", { class: "piece" }), game.players[seat]);
  player.classList.toggle("winner", hasWon);
  player.classList.toggle("to-move", !isOver && game.moverAt(step) === seat);
  return player;
}

function numbers(first, last) {
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

// Of a large pile, only the rows at its top are drawn.
function drawCounters(game, step) {
  const pile = game.pileAt(step);
  const before = game.pileAt(Math.max(step - 1, 0));
  const hidden = Math.max(0, ROW * Math.ceil(pile / ROW) + ROW - MOST_COUNTERS);
  const first = game.start <= MOST_COUNTERS ? 1 : hidden + 1;
  const counters = numbers(first, Math.min(game.start, first + MOST_COUNTERS - 1)).map((counter) => {
    if (counter <= pile) return make("i", { class: "there" });
    if (counter <= before) return make("i", { class: `taken seat-${game.moverAt(step - 1)}` });
    return make("i");
  });
  return [
    first > 1 ? make("small", {}, say("{count} more, not drawn", { count: hidden })) : null,
    make("div", { class: counters.length > FEW ? "counters many" : "counters" }, counters),
  ];
}

// Of a long track, only the rows around the total are drawn.
function drawTrack(game, step) {
  const totalAt = (at) => game.start - game.pileAt(at);
  const total = totalAt(step);
  const landings = new Map(numbers(1, step).map((at) => [totalAt(at), game.moverAt(at - 1)]));
  const behind = Math.max(0, ROW * Math.floor(total / ROW) - 2 * ROW);
  const first = game.start <= MOST_SQUARES ? 1 : behind + 1;
  const last = Math.min(game.start, first + MOST_SQUARES - 1);
  const squares = numbers(first, last).map((number) => {
    const square = make("i", {}, last < 1000 ? String(number) : `…${String(number).slice(-2)}`);
    if (landings.has(number)) square.classList.add("landed", `seat-${landings.get(number)}`);
    else if (number <= total) square.classList.add("passed");
    square.classList.toggle("here", number === total && step > 0);
    square.classList.toggle("goal", number === game.start);
    return square;
  });
  return make("div", { class: squares.length > FEW ? "race-track many" : "race-track" }, squares);
}

function drawMoves(game, step, field, starred) {
  if (!game.pictureAt(step).faces) return field ? drawMoveField(game, field) : null;
  const { moves, shape } = game.pictureAt(step).faces;
  const faces = moves.map((move) => drawFace(game, step, move, field, starred));
  const group = make("div", { class: `faces ${shape}`, "aria-hidden": field ? null : "true" }, faces);
  group.classList.toggle("many", moves.length > FEW_FACES);
  if (shape === "ring") group.prepend(placeInRing(faces));
  return group;
}

function drawFace(game, step, move, field, starred) {
  const choice = game.pictureAt(step).faces;
  const supply = new Map(choice.supply);
  const isLegal = choice.legal.includes(move);
  const look = choice.shape === "die" ? drawPips(move) : String(move);
  let face = make("span", { class: "face", "aria-hidden": "true" }, look);
  if (field && isLegal) {
    const label = game.goal ? say("Add {move}", { move }) : say("Take {move}", { move });
    face = make("button", { class: "face", name: field, value: move, "aria-label": label }, look);
  }
  if (choice.barred.includes(move)) face.classList.add("barred");
  else if (!isLegal) face.classList.add("too-large");
  if (move === game.moves[step - 1]) face.classList.add("last", `seat-${game.moverAt(step - 1)}`);
  face.classList.toggle("starred", starred.includes(move));
  if (supply.has(move)) face.append(make("span", { class: "supply" }, `×${supply.get(move)}`));
  return face;
}

function drawPips(move) {
  const pips = PIPS[move].map((place) => makeSvg("circle", { cx: 5 + 9 * (place % 3), cy: 5 + 9 * Math.floor(place / 3), r: 3.3 }));
  return makeSvg("svg", { class: "pips", viewBox: "0 0 28 28", "aria-hidden": "true" }, pips);
}

// Puts the faces on the corners of a polygon, and returns the polygon.
function placeInRing(faces) {
  const corners = faces.map((face, at) => {
    const angle = (2 * Math.PI * at) / faces.length;
    const x = 50 + 37 * Math.sin(angle);
    const y = 52 - 37 * Math.cos(angle);
    face.style.left = `${x}%`;
    face.style.top = `${y}%`;
    return `${x},${y}`;
  });
  return makeSvg("svg", { viewBox: "0 0 100 100", "aria-hidden": "true" }, makeSvg("polygon", { points: corners.join(" ") }));
}

// For rules with too many moves to draw.
function drawMoveField(game, field) {
  const input = make("input", { name: field, type: "number", min: 1, "aria-label": say("Your move") });
  return make("div", { class: "row" }, input, make("button", { class: "primary" }, say("Make the move")));
}
