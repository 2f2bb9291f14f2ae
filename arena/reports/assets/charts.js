const TREND_COLOURS = [BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", "#000000"];
const TREND_DASHES = [[], [10, 4], [3, 3], [12, 4, 3, 4], [6, 6], []];
const charts = new Map();
const resizer = new ResizeObserver((entries) => {
  for (const { target } of entries) charts.get(target).setSize({ width: target.clientWidth, height: charts.get(target).height });
});

function drawChart(place, height, range, labelAxis, series, data) {
  const font = `${0.8 * parseFloat(getComputedStyle(document.body).fontSize)}px system-ui`;
  const rateAxis = { font, size: 56, splits: [0, 0.25, 0.5, 0.75, 1], values: (_, rates) => rates.map((rate) => percent(rate, 0)) };
  const options = {
    width: place.clientWidth,
    height,
    cursor: { y: false, drag: { x: false } },
    scales: { x: { time: false, range }, y: { range: [0, 1] } },
    axes: [{ font, size: 32, grid: { show: false }, ...labelAxis }, rateAxis],
    series: series.map((each) => ({ value: (_, rate) => percent(rate ?? null), ...each })),
  };
  charts.get(place)?.destroy();
  charts.set(place, new uPlot(options, data, place));
  resizer.observe(place);
}

// Of some places on an axis, as many as have room for their labels.
function spaced(places, pixelsPerPlace, room) {
  const kept = [];
  for (const at of places) if (!kept.length || (at - kept.at(-1)) * pixelsPerPlace >= room) kept.push(at);
  return kept;
}

function drawStarts(ruleSet, bot) {
  const { starts } = ruleSet;
  const rates = bot < 0 ? unpackRates(ruleSet.fieldByStart) : unpackRates(ruleSet.botsByStart).slice(2 * bot * starts.length);
  const losing = new Set(ruleSet.losing);
  const places = starts.map((_, at) => at);
  const label = (at) => (starts[at] < 1e5 ? String(starts[at]) : `…${String(starts[at]).slice(-3)}`);
  const labelled = losing.size && starts.length > 12 ? ruleSet.losing : places;
  const axis = { splits: (chart) => spaced(labelled, (chart.width - 70) / starts.length, 36), values: (_, shown) => shown.map(label) };
  const bars = (title, fill) => ({ label: title, fill, stroke: fill, width: 0, points: { show: false }, paths: uPlot.paths.bars({ size: [0.8, 60] }) });
  for (const seat of [0, 1]) {
    const only = (isLosing) => places.map((at) => (losing.has(at) === isLosing ? rates[seat * starts.length + at] : null));
    const series = [
      { label: "Start", value: (_, at) => (at === null ? "–" : amount(starts[at])) },
      bars(seat ? "Should lose" : "Should win", BLUE),
      bars(seat ? "Should win" : "Should lose", ORANGE),
    ];
    drawChart(byId(`seat-${seat}`), 220, [-0.6, starts.length - 0.4], axis, series, [places, only(false), only(true)]);
  }
  const rows = starts.map((start, at) => [amount(start), losing.has(at) ? "second" : "first", percent(rates[at]), percent(rates[starts.length + at])]);
  byId("starts-table").replaceChildren(...plainTable(["Start", "Can force a win", "Moving first", "Moving second"], rows));
  byId("starts-note").textContent = ruleSet.startCount > starts.length ? `These are the first ${starts.length} of ${amount(ruleSet.startCount)} starts.` : "";
}

function showStarts() {
  const [rules, bots] = [byId("starts-rules"), byId("starts-bot")];
  const draw = () => drawStarts(DATA.ruleSets[Math.max(0, rules.selectedIndex)], bots.selectedIndex - 1);
  offer(rules, DATA.ruleSets.map((each) => each.name), draw);
  offer(bots, ["All", ...(DATA.ruleSets[0].botsByStart ? DATA.bots.map((bot) => bot.name) : [])], draw);
}

function showTrend() {
  const { runs, dates } = DATA.trend;
  if (runs.length < 2) {
    byId("trend-body").replaceChildren(make("p", { class: "muted" }, "This is the first run. The trend appears with the second."));
    return;
  }
  const rates = unpackRates(DATA.trend.rates);
  const places = runs.map((_, at) => at);
  const leaders = DATA.bots.slice(0, TREND_COLOURS.length - 1).map((_, bot) => bot);
  const label = (at) => (dates[0] === dates.at(-1) ? `run ${runs[at]}` : dates[at].slice(5));
  const axis = { splits: (chart) => spaced(places, (chart.width - 70) / runs.length, 60), values: (_, shown) => shown.map(label) };
  offer(byId("trend-bot"), ["No other bot", ...DATA.bots.slice(leaders.length).map((bot) => bot.name)], (other) => {
    const shown = other ? [...leaders, leaders.length + other - 1] : leaders;
    const lines = shown.map((bot, at) => ({ label: DATA.bots[bot].name, stroke: TREND_COLOURS[at], dash: TREND_DASHES[at], width: 2.5 }));
    const run = { label: "Run", value: (_, at) => (at === null ? "–" : `${runs[at]}, ${dates[at]}`) };
    const data = shown.map((bot) => rates.slice(bot * runs.length, (bot + 1) * runs.length));
    drawChart(byId("trend-chart"), 280, [-0.1, runs.length - 0.9], axis, [run, ...lines], [places, ...data]);
  });
}
