const rowsOf = (board) =>
  board.map((values, bot) => ({
    bot,
    name: DATA.bots[bot].name,
    ...Object.fromEntries(DATA.boardColumns.map((column, at) => [column, values[at]])),
  }));

function intervalCell(row) {
  const [low, high] = [row.win_rate_low, row.win_rate_high];
  const bar = (from, to) => make("i", { style: `left:${100 * from}%;width:${100 * (to - from)}%` });
  const text = DATA.exact ? "exact" : `${percent(low)} – ${percent(high)}`;
  return make("div", { class: "interval" }, make("div", { class: "track" }, bar(0, low), bar(low, high)), make("span", {}, text));
}

const botButton = (bot) =>
  make("button", { class: "link", title: DATA.bots[bot].name, onclick: () => openBot(bot) }, DATA.bots[bot].name);

const COLUMNS = [
  { title: "Rank", key: "rank", ascending: true, show: (row) => String(row.rank) },
  { title: "Bot", key: "name", ascending: true, show: (row) => botButton(row.bot) },
  { title: "Win rate", key: "win_rate", show: (row) => percent(row.win_rate) },
  { title: "95% interval", key: "win_rate_low", show: intervalCell },
  { title: "Elo", key: "elo", show: (row) => row.elo.toFixed(0) },
  { title: "Conversion", key: "conversion", show: (row) => percent(row.conversion) },
  { title: "Steals", key: "steals", show: (row) => percent(row.steals) },
  { title: "Accuracy", key: "accuracy", show: (row) => percent(row.accuracy) },
  { title: "Forfeits", key: "forfeits", show: (row) => make("span", { class: row.forfeits ? "alarm" : null }, amount(row.forfeits)) },
  { title: "Games", key: "games", show: (row) => amount(row.games) },
];

function showLeaderboard() {
  const body = make("tbody");
  let rows = [];
  let order = { column: COLUMNS[0], ascending: true };
  const nameClass = (column) => (column.key === "name" ? "name" : null);
  const headings = COLUMNS.map((column) =>
    make("th", { scope: "col", class: nameClass(column) }, make("button", { onclick: () => sortBy(column) }, column.title)),
  );

  function sortBy(column) {
    order = { column, ascending: column === order.column ? !order.ascending : Boolean(column.ascending) };
    draw();
  }

  function compare(one, other) {
    const [a, b] = [one[order.column.key], other[order.column.key]];
    if (a === null || b === null) return (a === null) - (b === null);
    return (typeof a === "string" ? a.localeCompare(b, undefined, { numeric: true }) : a - b) * (order.ascending ? 1 : -1);
  }

  function draw() {
    const wanted = byId("find").value.trim().toLowerCase();
    const cell = (row, column) => make(nameClass(column) ? "th" : "td", { class: nameClass(column) }, column.show(row));
    const shown = rows.filter((row) => row.name.toLowerCase().includes(wanted)).sort(compare);
    body.replaceChildren(...shown.map((row) => make("tr", {}, COLUMNS.map((column) => cell(row, column)))));
    headings.forEach((heading, at) => {
      heading.ariaSort = COLUMNS[at] !== order.column ? null : order.ascending ? "ascending" : "descending";
    });
  }

  byId("board").append(make("thead", {}, make("tr", {}, headings)), body);
  byId("find-label").hidden = DATA.bots.length <= 15;
  byId("find").addEventListener("input", draw);
  offerScopes(byId("board-rules"), "board", (board) => {
    rows = rowsOf(board);
    draw();
  });
}

function openBot(bot) {
  const { name, forfeits, replays } = DATA.bots[bot];
  const row = rowsOf(DATA.overall.board)[bot];
  const shown = COLUMNS.filter(({ key }) => !["name", "win_rate_low", "forfeits", "games"].includes(key));
  const figures = shown.map((column) => make("div", {}, make("dt", {}, column.title), make("dd", {}, column.show(row))));
  const kinds = Object.entries(forfeits).map(([kind, games]) => `${amount(games)} ${kind}`);
  const byRules = DATA.ruleSets.filter((each) => each.board).map((each) => {
    const own = rowsOf(each.board)[bot];
    return [each.name, ...shown.map((column) => column.show(own))];
  });
  const heads = unpackRates(DATA.overall.heads).slice(bot * DATA.bots.length);
  const byOpponent = DATA.bots.map((other, at) => [other.name, percent(heads[at])]).filter((_, at) => at !== bot);
  const folded = (summary, headings, rows) =>
    rows.length ? make("details", {}, make("summary", {}, summary), make("div", { class: "scroll" }, make("table", {}, plainTable(headings, rows)))) : null;

  openDialog(
    name,
    make("dl", { class: "figures" }, figures),
    make(
      "p",
      {},
      `Won ${amount(row.wins)} and lost ${amount(row.games - row.wins)} of ${amount(row.games)} games. `,
      kinds.length ? make("span", { class: "alarm" }, `Forfeits: ${kinds.join(", ")}.`) : "No forfeits.",
    ),
    folded("By rule set", ["Rule set", ...shown.map((column) => column.title)], byRules),
    folded("By opponent", ["Opponent", "Win rate"], byOpponent),
    replays.length ? [make("h3", {}, "Games"), replayChooser(replays)] : make("p", { class: "muted" }, "There is no game to replay."),
  );
}
