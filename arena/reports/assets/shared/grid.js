// Draws a game's own picture: rows of characters, one for each square. No rule of the game is known here.

const BLANK_SQUARES = [".", "·", "_"];
const SOLID_SQUARES = ["#", "█", "■"];

const columnName = (column) => (column < 26 ? "" : columnName(Math.floor(column / 26) - 1)) + "abcdefghijklmnopqrstuvwxyz"[column % 26];
const squareKey = (row, column) => `${row} ${column}`;

// By square, the step whose move last changed it.
function lastChanges(game, step) {
  const changedAt = new Map();
  for (let at = 1; at <= step; at++) {
    const before = game.pictureAt(at - 1).rows.map((row) => [...row]);
    game.pictureAt(at).rows.forEach((characters, row) => {
      [...characters].forEach((character, column) => {
        if (character !== before[row]?.[column]) changedAt.set(squareKey(row, column), at);
      });
    });
  }
  return changedAt;
}

// A square has the colour of the seat that last changed it. The changes of a `shown` move are drawn as not yet made.
function drawSquares(game, step, shown) {
  const rows = game.pictureAt(step).rows.map((row) => [...row]);
  const changedAt = lastChanges(game, step);
  for (const [row, column, character] of shown?.changes ?? []) {
    (rows[row] ??= [])[column] = character;
    changedAt.set(squareKey(row, column), step + 1);
  }
  const columns = numbers(0, Math.max(1, ...rows.map((row) => row.length)) - 1);

  function drawSquare(row, column) {
    const character = rows[row][column] ?? " ";
    const at = changedAt.get(squareKey(row, column));
    const isPlain = [" ", ...BLANK_SQUARES, ...SOLID_SQUARES].includes(character);
    const square = make("i", { "data-square": squareKey(row, column) }, isPlain ? null : character);
    square.classList.toggle("none", character === " " && at !== step + 1);
    square.classList.toggle("solid", SOLID_SQUARES.includes(character));
    if (!at) return square;
    square.classList.add(`seat-${game.moverAt(at - 1)}`, at > step ? "shown" : at === step ? "latest" : "played");
    square.classList.toggle("joins-right", changedAt.get(squareKey(row, column + 1)) === at);
    square.classList.toggle("joins-below", changedAt.get(squareKey(row + 1, column)) === at);
    return square;
  }

  const grid = make("div", { class: "squares", "aria-hidden": "true" }, make("b"), columns.map((column) => make("b", {}, columnName(column))));
  grid.append(...rows.flatMap((_, row) => [make("b", {}, String(row + 1)), ...columns.map((column) => drawSquare(row, column))]));
  // Where spaces part all the squares, as on a board of hexagons, each square spreads over the spaces beside it.
  grid.classList.toggle("spaced", columns.length > 2 && game.pictureAt(0).rows.every((row) => !/\S\S/u.test(row)));
  grid.style.setProperty("--columns", columns.length);
  grid.style.setProperty("--rows", rows.length);
  return grid;
}

// Presses narrow down the moves: the one on show changes every pressed square, and as few others as it can.
// Pressing the same square again goes through the other moves that fit.
function drawGrid(game, step, field, starred) {
  const picture = make("div", { class: "own-picture" }, drawSquares(game, step, null));
  if (!field || !game.offered.length) return make("div", { class: "several" }, picture);

  const moves = game.offered.map((piles, at) => ({ piles, ...game.offeredSquares[at] }));
  const changesAll = (squares) => (move) => squares.every((key) => move.changes.some(([row, column]) => squareKey(row, column) === key));
  const fitting = (squares) => moves.filter(changesAll(squares)).sort((one, other) => one.changes.length - other.changes.length);
  let pressed = [];
  const sharesItsName = (move) => moves.some((other) => other !== move && other.name === move.name);
  const nameOf = (at) => (sharesItsName(moves[at]) ? `${moves[at].name} (${writtenPiles(moves[at].piles)})` : moves[at].name);
  const chooser = moveChooser(game, field, starred, nameOf, (at) => picture.replaceChildren(drawSquares(game, step, moves[at])));

  picture.classList.add("offering");
  picture.addEventListener("click", ({ target }) => {
    const key = target.closest("[data-square]")?.dataset.square;
    if (!key) return;
    const isAgain = pressed.at(-1) === key;
    if (!isAgain) pressed = fitting([...pressed, key]).length ? [...pressed, key] : [key];
    const candidates = fitting(pressed);
    const next = isAgain ? candidates.indexOf(moves[chooser.chosen()]) + 1 : 0;
    if (next >= candidates.length) pressed = [];
    chooser.choose(moves.indexOf(candidates[next]));
  });
  const advice = make("small", {}, say("Press the squares that your move changes, or choose from the list."));
  return make("div", { class: "several" }, picture, advice, chooser.controls);
}
