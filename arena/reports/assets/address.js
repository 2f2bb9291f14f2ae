// What the page shows is a function of its address, so Back, a reload and a shared link all show the same.

const DEFAULT_VIEW = { rules: "", find: "", sort: "", rows: "", bot: "", claim: "", game: "", step: "", open: "", section: "" };
const watchers = [];
let view = readAddress();

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(Object.keys(DEFAULT_VIEW).map((key) => [key, given.get(key) ?? ""]));
}

function addressOf(changes) {
  return `#${new URLSearchParams(Object.entries({ ...view, ...changes }).filter(([, value]) => value !== ""))}`;
}

// Back undoes this change.
function go(changes, state = null) {
  history.pushState(state, "", addressOf(changes));
  showAddress();
}

// A change too small for Back to stop at, such as a typed letter.
function amend(changes) {
  history.replaceState(history.state, "", addressOf(changes));
  showAddress();
}

// Calls `draw` whenever one of these keys changes. The rest is left alone, and so keeps the keyboard's focus.
function watch(keys, draw) {
  watchers.push({ keys, draw, drawn: null });
}

function showAddress() {
  view = readAddress();
  for (const watcher of watchers) {
    const wanted = JSON.stringify(watcher.keys.map((key) => view[key]));
    if (wanted === watcher.drawn) continue;
    watcher.drawn = wanted;
    watcher.draw();
  }
}

function redrawAll() {
  for (const watcher of watchers) watcher.drawn = null;
  showAddress();
}

// A part that folds away, and is open if the address names it.
const openFolds = () => view.open.split(".").filter(Boolean);

function folded(name, summary, content) {
  return make("details", { "data-name": name, open: openFolds().includes(name) ? "" : null }, make("summary", {}, summary), content);
}

function startFolds() {
  const onToggle = ({ target }) => {
    const { name } = target.dataset;
    if (!name || target.open === openFolds().includes(name)) return;
    amend({ open: (target.open ? [...openFolds(), name] : openFolds().filter((each) => each !== name)).join(".") });
  };
  document.addEventListener("toggle", onToggle, { capture: true }); // it does not bubble
  watch(["open"], () => {
    for (const details of document.querySelectorAll("details[data-name]")) details.open = openFolds().includes(details.dataset.name);
  });
}
