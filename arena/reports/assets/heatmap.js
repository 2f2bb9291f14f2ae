const MOST_BOTS_IN_TABLE = 20;

function heatColour(rate) {
  if (rate === null) return [255, 255, 255];
  const end = rate < 0.5 ? [230, 159, 0] : [0, 114, 178];
  return end.map((channel) => Math.round(247 + (channel - 247) * Math.abs(2 * rate - 1)));
}

function heatTable(rates) {
  const bots = DATA.bots;
  const cell = (rate, row, column) =>
    rate === null
      ? make("td")
      : make(
          "td",
          { style: `background:rgb(${heatColour(rate)});color:${rate > 0.92 ? "#fff" : "#000"}`, title: `${row.name} against ${column.name}` },
          percent(rate, 0),
        );
  const heading = make("tr", {}, make("td"), bots.map((bot, at) => make("th", { scope: "col", title: bot.name }, String(at + 1))));
  const rows = bots.map((bot, at) =>
    make(
      "tr",
      {},
      make("th", { scope: "row", class: "name" }, make("span", {}, `${at + 1}. ${bot.name}`)),
      bots.map((other, column) => cell(rates[at * bots.length + column], bot, other)),
    ),
  );
  return make("div", { class: "scroll", tabindex: 0 }, make("table", { class: "heat" }, make("thead", {}, heading), make("tbody", {}, rows)));
}

// A pixel for each pair, since a table of 40,000 cells is neither quick nor readable.
function heatPicture(rates) {
  const count = DATA.bots.length;
  const image = new ImageData(count, count);
  rates.forEach((rate, at) => image.data.set([...heatColour(rate), 255], 4 * at));
  const canvas = make("canvas", { width: count, height: count, tabindex: 0, role: "img", "aria-label": "Head-to-head win rates" });
  canvas.getContext("2d").putImageData(image, 0, 0);
  const cursor = make("i", { class: "cursor", hidden: "" });
  const readout = make("p", { class: "readout", "aria-live": "polite" }, "Point at the map, or select it and use the arrow keys.");
  let [row, column] = [0, 0];

  function moveTo(newRow, newColumn) {
    [row, column] = [newRow, newColumn].map((at) => Math.min(count - 1, Math.max(0, Math.floor(at))));
    cursor.hidden = false;
    cursor.style.cssText = `top:${(100 * (row + 0.5)) / count}%;left:${(100 * (column + 0.5)) / count}%`;
    const [own, other] = [DATA.bots[row].name, DATA.bots[column].name];
    readout.textContent = row === column ? `${own} does not play itself.` : `${own} won ${percent(rates[row * count + column])} against ${other}.`;
  }

  const point = (event) => moveTo((count * event.offsetY) / canvas.clientHeight, (count * event.offsetX) / canvas.clientWidth);
  canvas.addEventListener("pointermove", point);
  canvas.addEventListener("pointerdown", point);
  canvas.addEventListener("keydown", (event) => {
    const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!step) return;
    event.preventDefault();
    moveTo(row + step[0], column + step[1]);
  });
  return make("div", {}, make("div", { class: "heat-frame" }, canvas, cursor), readout);
}

function showHeatMap() {
  const draw = DATA.bots.length <= MOST_BOTS_IN_TABLE ? heatTable : heatPicture;
  offerScopes(byId("heads-rules"), "heads", (packed) => byId("heat").replaceChildren(draw(unpackRates(packed))));
}
