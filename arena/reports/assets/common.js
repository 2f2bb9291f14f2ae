const DATA = JSON.parse(document.getElementById("data").textContent);
const BLUE = "#0072b2";
const ORANGE = "#e69f00";

const byId = (id) => document.getElementById(id);

// Strings become text nodes, so a bot's name is never read as markup.
function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child !== null));
  return element;
}

function unpackRates(packed) {
  const bytes = atob(packed);
  return Array.from({ length: bytes.length / 2 }, (_, at) => {
    const rate = (bytes.charCodeAt(2 * at) + 256 * bytes.charCodeAt(2 * at + 1)) / 10000;
    return rate > 1 ? null : rate;
  });
}

// Only a perfect record shows as 100%, and only a blank one as 0%.
function percent(rate, digits = 1) {
  if (rate === null) return "–";
  const margin = rate > 0 && rate < 1 ? 10 ** -digits : 0;
  return `${Math.min(Math.max(100 * rate, margin), 100 - margin).toFixed(digits)}%`;
}

const amount = (number) => number.toLocaleString("en", { maximumFractionDigits: 2 });

const either = (items) => new Intl.ListFormat("en-GB", { type: "disjunction" }).format(items.map(String));

// Fills a <select>, calls `show` with the chosen index now and on each change, and hides a choice of one.
function offer(select, labels, show) {
  select.replaceChildren(...labels.map((label) => make("option", {}, label)));
  select.closest("label").hidden = labels.length < 2;
  select.addEventListener("change", () => show(select.selectedIndex));
  show(0);
}

function offerScopes(select, key, show) {
  const scopes = [{ ...DATA.overall, name: "All" }, ...DATA.ruleSets].filter((scope) => scope[key]);
  offer(select, scopes.map((scope) => scope.name), (at) => show(scopes[at][key]));
}

function plainTable(headings, rows) {
  const cell = (tag, text, at) => make(tag, { class: at ? null : "name" }, make("span", {}, text));
  return [
    make("thead", {}, make("tr", {}, headings.map((text, at) => cell("th", text, at)))),
    make("tbody", {}, rows.map((row) => make("tr", {}, row.map((text, at) => cell(at ? "td" : "th", text, at))))),
  ];
}

function openDialog(title, ...content) {
  byId("dialog-title").textContent = title;
  byId("dialog-body").replaceChildren(make("div", {}, content));
  byId("dialog").showModal();
  byId("dialog").scrollTop = 0;
}
