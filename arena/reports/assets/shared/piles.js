// Draws a position of several piles, a row for each. No rule of the game is known here.

const MOST_IN_A_ROW = 60;

// For each pile of `after`, the counters that it had in `before`. Of a split pile's parts, the first had them all.
function formerSizes(before, after) {
  if (before.length === after.length) return before;
  let same = 0;
  while (same < Math.min(before.length, after.length) && before[same] === after[same]) same++;
  const added = after.length - before.length;
  return after.map((pile, at) => {
    if (at < same || at > same + added) return pile;
    return at === same ? (before[at] ?? 0) : 0;
  });
}

// With a `field`, a move is chosen from a list or by a press on a counter, and shows before it is made.
function drawPiles(game, step, field, starred) {
  const piles = game.piles[step];
  const rows = make("div", { class: "piles", style: `--widest:${Math.min(Math.max(...game.piles.flat()), MOST_IN_A_ROW)}` });
  const showLastMove = () => rows.replaceChildren(...drawRows(game, step, game.piles[Math.max(step - 1, 0)], piles, step - 1));
  showLastMove();
  if (!field || !game.offered.length) return make("div", { class: "several" }, rows);

  const written = (move) => move.join("+");
  const stars = new Set(starred.map(written));
  const options = game.offered.map((move) => make("option", { value: written(move) }, (stars.has(written(move)) ? "★ " : "") + written(move)));
  const list = make("select", { name: field, required: "", "aria-label": game.words.leave, onchange: preview }, make("option", { value: "" }, game.words.leave), options);

  function preview() {
    const move = game.offered[list.selectedIndex - 1];
    if (move) rows.replaceChildren(...drawRows(game, step, piles, move, step));
    else showLastMove();
  }

  // A counter stands for the moves whose first smaller pile ends just before it. Each further press gives the next.
  function onPress({ target }) {
    const shown = game.offered[list.selectedIndex - 1] ?? piles;
    // Below a split that is on show, the rows are not those of the position.
    const hasMoved = shown.length !== piles.length && shown.slice(0, target.dataset.row).some((pile, at) => pile !== piles[at]);
    if (!target.dataset.counter || hasMoved) {
      list.selectedIndex = 0;
      preview();
      return;
    }
    const [row, counter] = [Number(target.dataset.row), Number(target.dataset.counter)];
    const fits = (move) => move.findIndex((pile, at) => pile < piles[at]) === row && move[row] === counter - 1;
    const places = game.offered.flatMap((move, at) => (fits(move) ? [at + 1] : []));
    list.selectedIndex = places.find((place) => place > list.selectedIndex) ?? places[0] ?? 0;
    preview();
  }

  rows.classList.add("offering");
  rows.addEventListener("click", onPress);
  const controls = make("div", { class: "row" }, list, make("button", { class: "primary" }, game.words.move));
  return make("div", { class: "several" }, rows, make("small", {}, game.words.press), controls);
}

// The piles `after` the move made at the step `movedAt`, with what it changed in its player's colour.
function drawRows(game, step, before, after, movedAt) {
  const former = formerSizes(before, after);
  const seat = `seat-${game.moverAt(Math.max(movedAt, 0))}`;
  return after.map((pile, row) => {
    const had = former[row];
    const last = Math.max(pile, had);
    const first = Math.max(1, last - MOST_IN_A_ROW + 1);
    const counters = numbers(first, last).map((counter) => {
      const look = counter > pile ? "taken" : counter > had ? "there added" : "there";
      return make("i", { class: look, "data-row": row, "data-counter": counter });
    });
    return make(
      "div",
      { class: had === pile ? "pile" : `pile changed ${seat}` },
      make("b", {}, pile.toLocaleString("en")),
      make("div", { class: "counters", "aria-hidden": "true" }, first > 1 ? make("small", {}, "…") : null, counters),
      game.memoryAt(step, row) ? make("small", { class: "memory" }, game.memoryAt(step, row)) : null,
    );
  });
}
