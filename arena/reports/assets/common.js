// The page's data, and the pieces that its sections share. A bot is its place in NAMES.

const DATA = JSON.parse(document.getElementById("data").textContent);
const NAMES = DATA.names;
const BLANK = "-";
const WHOLE = new Intl.NumberFormat("en");
const HUNDREDTHS = new Intl.NumberFormat("en", { minimumFractionDigits: 2 });

Object.assign(TRANSLATIONS, DATA.words);

const byId = (id) => document.getElementById(id);

// Whole numbers from `_packed` in page/figures.py. They are unpacked when first needed, and kept.
function unpack(packed) {
  if (!packed.numbers) {
    const text = atob(packed.base64);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    packed.numbers = packed.width === 2 ? new Uint16Array(bytes.buffer) : new Uint32Array(bytes.buffer);
  }
  return packed.numbers;
}

// Rates and scores come in tenths, rounded as in every other report. Nothing is rounded here.
const unpackTenths = (packed, begin, end) => Array.from(unpack(packed).subarray(begin, end), (tenths) => (tenths > 1000 ? null : tenths));
const points = (tenths) => (tenths === null ? BLANK : (tenths / 10).toFixed(1));
const percent = (tenths) => (tenths === null ? BLANK : `${points(tenths)}%`);
const amount = (number) => (Number.isInteger(number) ? WHOLE : HUNDREDTHS).format(number);

// A scope is one rule set, or all of them together.
function scopeOf(view) {
  const scope = DATA.scopes.find((each) => each.name === view.rules) ?? DATA.scopes[0];
  const place = (bot) => scope.board.rank[bot] ?? NAMES.length + 1;
  scope.order ??= NAMES.map((_, bot) => bot).sort((one, other) => place(one) - place(other));
  return scope;
}

const inScope = (scope, rules) => scope === DATA.scopes[0] || scope.name === rules;

// The bot's win rate against each opponent that the page holds, the strongest first.
function ratesAgainst(scope, bot) {
  const ends = unpack(scope.heads.ends);
  const begin = ends[bot - 1] ?? 0;
  const opponents = unpack(scope.heads.opponents).subarray(begin, ends[bot]);
  return new Map(unpackTenths(scope.heads.rates, begin, ends[bot]).map((rate, at) => [opponents[at], rate]));
}

// Names as people type them: with no accents, or in the full-width letters of an input method for Chinese.
const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", "’": "'" };

function simplified(text) {
  const unaccented = text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "");
  const plain = [...unaccented].map((letter) => PLAIN_LETTERS[letter] ?? letter).join("");
  return plain.replace(/[\s,]+/g, " ").trim();
}

const SEARCHABLE_NAMES = NAMES.map(simplified);

// The bots whose names hold all the words, in any order.
function hits(view) {
  const words = simplified(view.find).split(" ");
  return scopeOf(view).order.filter((bot) => words.every((word) => SEARCHABLE_NAMES[bot].includes(word)));
}

// The bot that the charts mark and Enter opens: the hit that is nearest to what was typed.
function foundBot(view) {
  const wanted = simplified(view.find);
  if (!wanted) return null;
  const sortedWords = (name) => name.split(" ").sort().join(" ");
  const bots = hits(view);
  return (
    bots.find((bot) => NAMES[bot] === view.find) ??
    bots.find((bot) => SEARCHABLE_NAMES[bot] === wanted) ??
    bots.find((bot) => sortedWords(SEARCHABLE_NAMES[bot]) === sortedWords(wanted)) ??
    bots.find((bot) => SEARCHABLE_NAMES[bot].includes(wanted)) ??
    bots[0] ??
    null
  );
}

const linkButton = (text, onclick) => make("button", { type: "button", class: "link", onclick }, text);
const botButton = (bot) => linkButton(NAMES[bot], () => openDialog({ bot: NAMES[bot] }));
const note = (text) => make("p", { class: "muted" }, text);

// The first cell of each row is its heading.
function plainTable(label, headings, rows) {
  const heading = (text, at) => make("th", { scope: "col", class: at ? "number" : "name" }, text);
  const cell = (content, at) => (at ? make("td", { class: "number" }, content) : make("th", { scope: "row", class: "name" }, content));
  const head = make("thead", {}, make("tr", {}, headings.map(heading)));
  const body = make("tbody", {}, rows.map((row) => make("tr", {}, row.map(cell))));
  return make("div", { class: "scroll tall", tabindex: 0, role: "group", "aria-label": label }, make("table", {}, head, body));
}
