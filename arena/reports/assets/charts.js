// The charts of wins by start, and of the trend. Each has a table of its values.

const TREND_COLOURS = ["--first", "--second", "--good", "--accent", "--bad", "--ink"];
const TREND_DASHES = [[], [10, 4], [3, 3], [12, 4, 3, 4], [6, 6], []];
const AXIS_PIXELS = 70;
const LETTER_PIXELS = 9;
const charts = new Map();
const resizer = new ResizeObserver((entries) => {
  for (const { target } of entries) charts.get(target).setSize({ width: target.clientWidth, height: charts.get(target).height });
});

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

function drawChart(place, { height, range, labels, unit, series, data, uprights = [] }) {
  // uPlot scales a font for dense screens only if its size is a whole number.
  const font = `${Math.round(0.8 * parseFloat(getComputedStyle(document.body).fontSize))}px system-ui`;
  const lines = { stroke: colour("--line"), width: 1 };
  const axis = { font, stroke: colour("--muted"), ticks: lines };
  const values = (_, splits) => splits.map((tenths) => `${tenths / 10}${unit}`);
  const options = {
    width: place.clientWidth,
    height,
    cursor: { y: false, drag: { x: false } },
    scales: { x: { time: false, range }, y: { range: [0, 1000] } },
    axes: [
      { ...axis, size: 36, grid: { show: false }, ...labels },
      { ...axis, size: 60, grid: lines, splits: [0, 250, 500, 750, 1000], values },
    ],
    hooks: { drawAxes: [(chart) => drawUprights(chart, uprights)] },
    series: series.map((each) => ({ value: (_, tenths) => (tenths == null ? BLANK : points(tenths) + unit), ...each })),
  };
  charts.get(place)?.destroy();
  charts.set(place, new uPlot(options, data, place));
  resizer.observe(place);
}

function drawUprights(chart, places) {
  const { ctx, bbox } = chart;
  ctx.save();
  ctx.fillStyle = colour("--muted");
  for (const at of places) ctx.fillRect(chart.valToPos(at, "x", true) - devicePixelRatio, bbox.top, 2 * devicePixelRatio, bbox.height);
  ctx.restore();
}

// Labels for as many of these places as have room, on an axis of `count` places.
function spacedLabels(places, count, room, label) {
  const splits = (chart) => {
    const pixelsPerPlace = (chart.width - AXIS_PIXELS) / count;
    const kept = [];
    for (const at of places) if (!kept.length || (at - kept.at(-1)) * pixelsPerPlace >= room) kept.push(at);
    return kept;
  };
  return { splits, values: (_, shown) => shown.map(label) };
}

const shortened = (text, most) => (text.length <= most ? text : `…${text.slice(2 - most)}`);

function drawStarts() {
  const drawable = DATA.ruleSets.filter((each) => !each.isSecret);
  const ruleSet = drawable.find((each) => each.name === view.rules) ?? drawable[0];
  const { starts } = ruleSet;
  const found = foundBot(view);
  const isOneBot = found !== null && ruleSet.botsByStart !== null;
  const cells = 2 * starts.length;
  const rates = isOneBot ? unpackTenths(ruleSet.botsByStart, found * cells, (found + 1) * cells) : unpackTenths(ruleSet.allByStart);
  const isSolved = ruleSet.losing !== null;
  const losing = new Set(ruleSet.losing);
  const places = starts.map((_, at) => at);
  const written = (at) => (typeof starts[at] === "string" ? starts[at] : amount(starts[at])); // several piles come as text
  const label = (at) => shortened(String(starts[at]), typeof starts[at] === "string" ? 11 : 5);
  const room = Math.max(44, 6 + LETTER_PIXELS * Math.max(...places.map((at) => label(at).length)));
  const labels = spacedLabels(losing.size && starts.length > 12 ? ruleSet.losing : places, starts.length, room, label);
  const bars = (title, fill) => ({ label: title, fill, stroke: fill, width: 0, points: { show: false }, paths: uPlot.paths.bars({ size: [0.8, 60] }) });
  for (const seat of [0, 1]) {
    const only = (isLosing) => places.map((at) => (losing.has(at) === isLosing ? rates[seat * starts.length + at] : null));
    const series = [{ label: say("Start"), value: (_, at) => (at === null ? BLANK : written(at)) }];
    if (isSolved) {
      series.push(bars(seat ? say("Should lose") : say("Should win"), colour("--first")));
      series.push(bars(seat ? say("Should win") : say("Should lose"), colour("--second-bar")));
    } else {
      series.push(bars(say("Win rate"), colour("--accent")));
    }
    const data = [places, only(false), only(true)].slice(0, series.length);
    drawChart(byId(`seat-${seat}`), { height: 220, range: [-0.6, starts.length - 0.4], labels, unit: "%", series, data });
  }

  const ifSolved = (cell) => (isSolved ? [cell] : []);
  const rows = places.map((at) => {
    const winner = losing.has(at) ? say("second") : say("first");
    return [written(at), ...ifSolved(winner), percent(rates[at]), percent(rates[starts.length + at])];
  });
  const headings = [say("Start"), ...ifSolved(say("Can force a win")), say("Moving first"), say("Moving second")];
  const table = plainTable(say("Win rate by start and seat"), headings, rows);
  byId("starts-key").hidden = !isSolved;
  byId("starts-table").replaceChildren(folded("starts", say("The same as a table"), table));
  byId("starts-scope").textContent = ruleSet.name;
  const notes = [];
  if (isOneBot) notes.push(say("These are the games of {bot}.", { bot: NAMES[found] }));
  else if (ruleSet.botsByStart) notes.push(say("These are the games of all bots. Find a bot to see its own."));
  else notes.push(say("These are the games of all bots. starts.csv has each bot's own."));
  if (scopeOf(view).name !== ruleSet.name) notes.push(say("Starts belong to one rule set: choose another at the top."));
  if (ruleSet.startCount > starts.length) {
    notes.push(say("These are the first {shown} of {total} starts.", { shown: starts.length, total: ruleSet.startCount }));
  }
  byId("starts-note").textContent = notes.join(" ");
}

function drawTrend() {
  const { runs, dates, changed, movers, unit } = DATA.trend;
  const valuesOf = (bot) => unpackTenths(DATA.trend.values, bot * runs.length, (bot + 1) * runs.length);
  const bots = [...new Set([...movers, foundBot(view)])].filter((bot) => bot !== null);
  byId("trend-chart").hidden = byId("trend-table").hidden = bots.length === 0;
  if (bots.length === 0) return;
  const places = runs.map((_, at) => at);
  const runInWords = (at) => {
    const run = say("run {number}, {date}", { number: runs[at], date: dates[at] });
    return changed[at] ? say("{run} (changed: {settings})", { run, settings: changed[at] }) : run;
  };
  const label = (at) => (dates[0] === dates.at(-1) ? say("run {number}", { number: runs[at] }) : dates[at].slice(5));
  const lines = bots.map((bot, at) => ({ label: NAMES[bot], stroke: colour(TREND_COLOURS[at]), dash: TREND_DASHES[at], width: 2.5 }));
  drawChart(byId("trend-chart"), {
    height: 280,
    range: [-0.1, runs.length - 0.9],
    labels: spacedLabels(places, runs.length, 70, label),
    unit,
    series: [{ label: say("When"), value: (_, at) => (at === null ? BLANK : runInWords(at)) }, ...lines],
    data: [places, ...bots.map(valuesOf)],
    uprights: places.filter((at) => changed[at]).map((at) => at - 0.5),
  });

  const latestFirst = [...places].reverse();
  const cells = (bot) => valuesOf(bot).reverse().map((tenths) => (tenths === null ? BLANK : points(tenths) + unit));
  const table = plainTable(say("Trend"), [say("Bot"), ...latestFirst.map(runInWords)], bots.map((bot) => [NAMES[bot], ...cells(bot)]));
  byId("trend-table").replaceChildren(table);
}
