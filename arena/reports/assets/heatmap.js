const MOST_BOTS_IN_TABLE = 20;
const LOST_COLOUR = [240, 150, 50];
const WON_COLOUR = [70, 150, 225]; // light enough for black figures
const EVEN_SHADE = 247;

function heatColour(rate) {
  const end = rate < 500 ? LOST_COLOUR : WON_COLOUR;
  return end.map((channel) => Math.round(EVEN_SHADE + ((channel - EVEN_SHADE) * Math.abs(rate - 500)) / 500));
}

function pairInWords(bot, opponent, rate) {
  const values = { bot: NAMES[bot], opponent: NAMES[opponent], rate: percent(rate ?? null) };
  if (bot === opponent) return say("{bot} does not play itself.", values);
  return rate === undefined ? say("{bot} did not meet {opponent}.", values) : say("{bot} won {rate} against {opponent}.", values);
}

// Bots that share a rank are told apart by letters: 4, 5a, 5b, 7. One without a rank has only a letter.
function rankLabels(bots) {
  const ranks = bots.map((bot) => scopeOf(view).board.rank[bot] ?? "");
  const isShared = (rank) => rank === "" || ranks.indexOf(rank) !== ranks.lastIndexOf(rank);
  return ranks.map((rank, at) => rank + (isShared(rank) ? "abcdefghijklmnopqrst"[at - ranks.indexOf(rank)] : ""));
}

function heatTable(bots, rates, found) {
  const labels = rankLabels(bots);
  const cell = (row, opponent) => {
    const rate = rates[row].get(opponent);
    if (rate === undefined) return make("td");
    return make("td", { style: `background:rgb(${heatColour(rate)})`, title: pairInWords(bots[row], opponent, rate) }, percent(rate));
  };
  const headings = bots.map((bot, at) => make("th", { scope: "col", title: NAMES[bot], class: bot === found ? "found" : null }, labels[at]));
  const rows = bots.map((bot, at) => {
    const heading = make("th", { scope: "row", class: "name" }, `${labels[at]}. ${NAMES[bot]}`);
    return make("tr", { class: bot === found ? "found" : null }, heading, bots.map((opponent) => cell(at, opponent)));
  });
  const table = make("table", { class: "heat" }, make("thead", {}, make("tr", {}, make("td"), headings)), make("tbody", {}, rows));
  return make("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": say("Head-to-head win rates") }, table);
}

// A pixel for each pair, since a table of 40,000 cells is neither quick nor readable.
function heatCanvas(bots, rates) {
  const image = new ImageData(bots.length, bots.length);
  bots.forEach((opponent, column) => {
    rates.forEach((own, row) => {
      if (own.has(opponent)) image.data.set([...heatColour(own.get(opponent)), 255], 4 * (row * bots.length + column));
    });
  });
  const canvas = make("canvas", { width: bots.length, height: bots.length, tabindex: 0, role: "img", "aria-label": say("Head-to-head win rates") });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function heatPicture(bots, rates, found) {
  const count = bots.length;
  const canvas = heatCanvas(bots, rates);
  const cursor = make("i", { class: "cursor", hidden: "" });
  const readout = make("p", { class: "readout", "aria-live": "polite" }, say("Point at the map, or select it and use the arrow keys."));
  const share = (place) => `${(100 * place) / count}%`;
  const foundAt = bots.indexOf(found);
  let row = Math.max(foundAt, 0);
  let column = 0;

  function moveTo(newRow, newColumn) {
    [row, column] = [newRow, newColumn].map((at) => Math.min(count - 1, Math.max(0, Math.floor(at))));
    cursor.hidden = false;
    cursor.style.cssText = `top:${share(row + 0.5)};left:${share(column + 0.5)}`;
    readout.textContent = pairInWords(bots[row], bots[column], rates[row].get(bots[column]));
  }

  const point = (event) => moveTo((count * event.offsetY) / canvas.clientHeight, (count * event.offsetX) / canvas.clientWidth);
  canvas.addEventListener("pointermove", point);
  canvas.addEventListener("pointerdown", point);
  canvas.addEventListener("keydown", (event) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    moveTo(row + step[0], column + step[1]);
  });

  const frame = make("div", { class: "heat-frame" }, canvas, cursor);
  if (foundAt >= 0) {
    const label = make("span", { class: foundAt < count / 2 ? "below" : "above" }, NAMES[found]);
    frame.append(make("div", { class: "found-row", style: `top:${share(foundAt)};height:${share(1)}` }, label));
  }
  const edge = (at) => make("p", { class: "edge" }, `${scopeOf(view).board.rank[bots[at]] ?? BLANK}. ${NAMES[bots[at]]}`);
  return make("div", {}, edge(0), frame, edge(count - 1), readout);
}

function drawHeatMap() {
  const scope = scopeOf(view);
  const bots = scope.order.slice(0, scope.heads.mapped);
  byId("heat-key").hidden = bots.length === 0;
  if (bots.length === 0) {
    byId("heat").replaceChildren(note(say("With sampled pairs and so many bots, a map would be nearly empty. Open a bot to see its opponents.")));
    return;
  }
  const found = foundBot(view);
  const draw = bots.length <= MOST_BOTS_IN_TABLE ? heatTable : heatPicture;
  const parts = [draw(bots, bots.map((bot) => ratesAgainst(scope, bot)), found)];
  if (bots.length < NAMES.length) parts.push(note(say("These are the first {shown} of {total} bots.", { shown: bots.length, total: NAMES.length })));
  if (found !== null && !bots.includes(found)) parts.push(note(say("{bot} is not among them. Open it to see its opponents.", { bot: NAMES[found] })));
  byId("heat").replaceChildren(...parts);
}
