const ROWS_AT_ONCE = 150;
const ASCENDING_COLUMNS = ["rank", "bot"];
const NAME_ORDER = new Intl.Collator(document.documentElement.lang, { numeric: true });

function intervalCell(board, bot) {
  const [low, high] = [board.win_rate_low[bot], board.win_rate_high[bot]];
  const bar = (from, to) => make("i", { style: `left:${from / 10}%;width:${(to - from) / 10}%` });
  const text = DATA.exact ? say("exact") : say("{low} to {high}", { low: percent(low), high: percent(high) });
  return make("div", { class: "interval" }, make("div", { class: "track" }, bar(0, low), bar(low, high)), make("span", {}, text));
}

function figure(board, key, bot) {
  const { kind } = DATA.columns.find((column) => column.key === key);
  if (kind === "text") return botButton(bot);
  if (kind === "interval") return intervalCell(board, bot);
  const value = board[key][bot];
  if (key === "forfeits") return make("span", { class: value ? "alarm" : null }, amount(value));
  if (kind === "whole") return String(value ?? BLANK);
  return { count: amount, rate: percent, points }[kind](value);
}

// In the address, a minus before the column's key turns its usual order round.
function sortOf(view) {
  const key = view.sort.replace(/^-/, "");
  if (!DATA.columns.some((column) => column.key === key)) return { key: "rank", reversed: false, ascending: true };
  const reversed = view.sort.startsWith("-");
  return { key, reversed, ascending: ASCENDING_COLUMNS.includes(key) !== reversed };
}

function sortBy(key) {
  const sort = sortOf(view);
  go({ sort: key === sort.key && !sort.reversed ? `-${key}` : key });
}

function comparison(board, { key, ascending }) {
  const sign = ascending ? 1 : -1;
  if (key === "bot") return (one, other) => sign * NAME_ORDER.compare(NAMES[one], NAMES[other]);
  const values = key === "interval" ? board.win_rate_low : board[key];
  return (one, other) => {
    const [first, second] = [values[one], values[other]];
    if (first === null || second === null) return (first === null) - (second === null);
    return sign * (first - second);
  };
}

// The column that decides the rank stands beside the name, so that a phone shows it.
function columnsOf({ rankedBy }) {
  const keys = ["rank", "bot", "playoff", rankedBy, ...(rankedBy === "win_rate" ? ["interval"] : [])];
  const isFirst = ({ key }) => keys.includes(key);
  return [...DATA.columns.filter(isFirst), ...DATA.columns.filter((column) => !isFirst(column))];
}

function drawHeadings() {
  const heading = ({ key, title }) => make("th", { scope: "col", class: key === "bot" ? "name" : "number" }, linkButton(title, () => sortBy(key)));
  byId("board").tHead.replaceChildren(make("tr", {}, columnsOf(scopeOf(view)).map(heading)));
}

function startLeaderboard() {
  byId("more-rows").addEventListener("click", () => amend({ rows: byId("board").tBodies[0].rows.length + ROWS_AT_ONCE }));
  watch(["rules"], drawHeadings);
  watch(["rules", "find", "sort", "rows"], drawLeaderboard);
}

function drawLeaderboard() {
  const { board, notes } = scopeOf(view);
  const columns = columnsOf(scopeOf(view));
  byId("ranking-notes").textContent = notes;
  const sort = sortOf(view);
  const bots = hits(view).sort(comparison(board, sort));
  const shown = bots.slice(0, Math.max(Number(view.rows) || 0, ROWS_AT_ONCE));
  const cell = (key, bot) =>
    key === "bot" ? make("th", { scope: "row", class: "name" }, botButton(bot)) : make("td", { class: "number" }, figure(board, key, bot));
  byId("board").tBodies[0].replaceChildren(...shown.map((bot) => make("tr", {}, columns.map(({ key }) => cell(key, bot)))));
  byId("board").querySelectorAll("thead th").forEach((heading, at) => {
    const direction = sort.ascending ? "ascending" : "descending";
    heading.ariaSort = columns[at].key === sort.key ? direction : null;
  });
  byId("board").parentElement.hidden = bots.length === 0;
  byId("no-hit").textContent = bots.length ? "" : say("No bot's name holds '{text}'.", { text: view.find });
  byId("more").hidden = shown.length === bots.length;
  byId("rows-shown").textContent = say("These are the first {shown} of {total} bots.", { shown: shown.length, total: bots.length });
}
