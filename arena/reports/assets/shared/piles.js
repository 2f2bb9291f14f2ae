// Draws a position of several piles: rows of counters, a chocolate bar, or pins. No rule of the game is known here.
//
// A look has `draw(view)` and `pressed(game, step, shown, row, counter)`. A view has the piles `before` and `after` the
// move at the step `movedAt`. A press gives the offered move that it stands for, where `shown` is the one on show.

const MOST_IN_A_ROW = 60;
const SKULL = "M8 20v-3.5c-2-1.3-3.5-3-3.5-6a7.5 7 0 0 1 15 0c0 3-1.5 4.7-3.5 6V20zM12 17.5V20M9 10.5v1.5M15 10.5v1.5";
const PIN = "M10 2c5 0 4 6 2.7 10C12 16 18 23 17 33c-.5 5-2 9-3 11H6c-1-2-2.5-6-3-11C2 23 8 16 7.3 12 6 8 5 2 10 2z";

const writtenPiles = (piles) => piles.join("+");
const firstChange = (before, after) => before.findIndex((pile, at) => pile !== after[at]);
const changeCount = (before, after) => after.filter((pile, at) => pile !== before[at]).length;

// With a `field`, a move is chosen from a list or by pressing the board, and shows before it is made.
function drawPiles(game, step, field, starred) {
  const piles = game.piles[step];
  const widest = Math.max(...game.piles.flat());
  const look = LOOKS[widest > MOST_IN_A_ROW ? "piles" : game.pictureAt(0).look];
  const picture = make("div", { class: look.name });
  picture.style.setProperty("--widest", Math.max(1, Math.min(widest, MOST_IN_A_ROW)));

  function draw(movedAt, after) {
    const seat = `seat-${game.moverAt(movedAt)}`;
    picture.replaceChildren(...look.draw({ game, step, movedAt, before: game.piles[movedAt], after, seat }));
  }

  draw(Math.max(step - 1, 0), piles);
  if (!field || !game.offered.length) return make("div", { class: "several" }, picture);

  const showChoice = (at) => (at < 0 ? draw(Math.max(step - 1, 0), piles) : draw(step, game.offered[at]));
  const chooser = moveChooser(game, field, starred, (at) => writtenPiles(game.offered[at]), showChoice);
  picture.classList.add("offering");
  picture.addEventListener("click", ({ target }) => {
    const place = target.closest("[data-counter]")?.dataset;
    const move = place && look.pressed(game, step, game.offered[chooser.chosen()], Number(place.row), Number(place.counter));
    chooser.choose(game.offered.indexOf(move));
  });
  const howToMove = look === LOOKS[game.pictureAt(0).look] ? make("small", {}, game.rules.howToMove) : null;
  return make("div", { class: "several" }, picture, howToMove, chooser.controls);
}

// The list of offered moves, and the button that submits one. A move is its place in `game.offered`, or -1 for none.
function moveChooser(game, field, starred, nameOf, onChoice) {
  const values = game.offered.map(writtenPiles);
  const stars = starred.map(writtenPiles);
  const options = values.map((value, at) => make("option", { value }, (stars.includes(value) ? "★ " : "") + nameOf(at)));
  const prompt = game.offeredSquares.length ? say("Your move") : say("What do you leave?");
  const chosen = () => list.selectedIndex - 1;
  const list = make("select", { name: field, required: "", "aria-label": prompt, onchange: () => onChoice(chosen()) }, make("option", { value: "" }, prompt), options);

  function choose(at) {
    list.selectedIndex = at + 1;
    onChoice(at);
  }

  if (stars.length) choose(values.indexOf(stars[0]));
  return { chosen, choose, controls: make("div", { class: "row" }, list, make("button", { class: "primary" }, say("Make the move"))) };
}

// Rows of counters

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

function drawRows({ game, step, before, after, seat }) {
  const former = formerSizes(before, after);
  return after.map((pile, row) => {
    const had = former[row];
    const last = Math.max(pile, had);
    const first = Math.max(1, last - MOST_IN_A_ROW + 1);
    const counters = numbers(first, last).map((counter) => {
      const look = counter > pile ? "taken" : counter > had ? "there added" : "there";
      return make("i", { class: look, "data-row": row, "data-counter": counter });
    });
    const memory = game.pictureAt(step).notes[row];
    return make(
      "div",
      { class: had === pile ? "pile" : `pile changed ${seat}` },
      make("b", {}, pile.toLocaleString("en")),
      make("div", { class: "counters", "aria-hidden": "true" }, first > 1 ? make("small", {}, "…") : null, counters),
      memory ? make("small", { class: "memory" }, memory) : null,
    );
  });
}

// A counter stands for the moves that cut its pile just before it, or as near as they can. Further presses go through them.
function pressedInRows(game, step, shown, row, counter) {
  const piles = game.piles[step];
  // Below a split that is on show, the rows are not those of the position.
  if (shown && shown.length !== piles.length && firstChange(piles, shown) < row) return null;
  const miss = (move) => Math.abs(move[row] - (counter - 1));
  const addsToShown = (move) => shown?.[row] === piles[row] && miss(move) === 0 && changeCount(shown, move) === 1;
  const combined = game.offered.find(addsToShown);
  if (combined) return combined;
  const inRow = game.offered.filter((move) => move.findIndex((pile, at) => pile < piles[at]) === row);
  const leastMiss = Math.min(...inRow.map(miss));
  const nearest = inRow.filter((move) => miss(move) === leastMiss);
  nearest.sort((one, other) => changeCount(piles, one) - changeCount(piles, other));
  return nearest[nearest.indexOf(shown) + 1];
}

// A chocolate bar

function drawChocolate({ game, before, after, seat }) {
  const whole = game.piles[0];
  return whole.flatMap((length, row) =>
    numbers(1, Math.max(1, ...whole)).map((square) => {
      if (square > before[row]) return make("i", { class: square > length ? "none" : "eaten" });
      const place = { "data-row": row, "data-counter": square };
      if (row === 0 && square === 1) return make("i", { class: "there poison" }, icon(SKULL));
      return make("i", { class: square > after[row] ? `taken ${seat}` : "there", ...place });
    }),
  );
}

// Pins, which keep their places as their row is split

// Pins that fall at either end of a group leave the same position. These are the moves that were pressed at the left end.
const fellAtTheLeft = new Set();
const moveKey = (before, after) => `${writtenPiles(before)} ${writtenPiles(after)}`;

// Of the group that a move changes: its index, and the first and last of its pins that fall, counted from 1.
function fallOf(before, after, atTheLeft = fellAtTheLeft.has(moveKey(before, after))) {
  const group = firstChange(before, after);
  const isSplit = after.length > before.length;
  if (!isSplit && atTheLeft) return { group, first: 1, last: before[group] - after[group] };
  return { group, first: after[group] + 1, last: before[group] - (isSplit ? after[group + 1] : 0) };
}

function drawLanes({ game, movedAt, before, after, seat }) {
  const drawPiece = () =>
    game.pictureAt(0).look === "pins"
      ? makeSvg("svg", { viewBox: "0 0 20 46" }, makeSvg("path", { d: PIN }), makeSvg("path", { class: "stripe", d: "M7.5 13h5" }))
      : makeSvg("svg", { viewBox: "0 0 20 20" }, makeSvg("circle", { cx: 10, cy: 10, r: 8.5 }));
  const lanes = game.piles[0].map((length) => numbers(1, length).map(() => make("i", {}, drawPiece())));
  const groups = [...lanes]; // the standing pins of each pile

  function knockDown(from, to) {
    const { group, first, last } = fallOf(from, to);
    const pins = groups[group];
    const parts = [pins.slice(0, first - 1), pins.slice(last)];
    groups.splice(group, 1, ...(to.length > from.length ? parts : [parts.flat()]));
    return pins.slice(first - 1, last);
  }

  // A press speaks of the position at hand, and not of one that is only on show.
  function mark() {
    groups.forEach((pins, row) => pins.forEach((pin, at) => Object.assign(pin.dataset, { row, counter: at + 1 })));
  }

  for (let at = 0; at < movedAt; at++) knockDown(game.piles[at], game.piles[at + 1]);
  const isMade = after === game.piles[movedAt + 1];
  if (!isMade) mark();
  if (after !== before) for (const pin of knockDown(before, after)) pin.className = `taken ${seat}`;
  if (isMade) mark();
  for (const pin of groups.flat()) pin.className = "there";
  return lanes.map((pins) => make("div", { class: `lane ${game.pictureAt(0).look}`, "aria-hidden": "true" }, pins));
}

// The fall that takes in this pin and those on show, or else the one that lies most evenly around it.
function pressedInLanes(game, step, shown, row, pin) {
  const piles = game.piles[step];
  const falls = game.offered
    .flatMap((move) => [false, true].map((atTheLeft) => ({ move, atTheLeft, ...fallOf(piles, move, atTheLeft) })))
    .filter(({ group, first, last }) => group === row && first <= pin && pin <= last);
  const unevenness = ({ first, last }) => Math.abs(first + last - 2 * pin);
  falls.sort((one, other) => unevenness(one) - unevenness(other));
  const onShow = shown && fallOf(piles, shown);
  const isBeside = onShow?.group === row;
  if (isBeside && onShow.first <= pin && pin <= onShow.last) return null;
  const fall = falls.find(({ first, last }) => isBeside && first <= onShow.first && onShow.last <= last) ?? falls[0];
  if (fall?.atTheLeft) fellAtTheLeft.add(moveKey(piles, fall.move));
  else if (fall) fellAtTheLeft.delete(moveKey(piles, fall.move));
  return fall?.move;
}

const LANES = { name: "alley", draw: drawLanes, pressed: pressedInLanes };
const LOOKS = {
  piles: { name: "piles", draw: drawRows, pressed: pressedInRows },
  chocolate: { name: "chocolate", draw: drawChocolate, pressed: pressedInRows },
  pins: LANES,
  row: LANES,
};
