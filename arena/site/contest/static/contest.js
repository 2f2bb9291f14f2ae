// Keeps parts of a page up to date, and shows times in the reader's time zone.

const FOCUSABLE = "a, button, [tabindex]";
const SCROLLABLE = ".scroll, .listing, pre";
const BACK_OFF = 4; // a server that answers slowly is asked less often, so a large class cannot swamp it
const lastFetched = new Map(); // by id, as it came from the server
let refreshTimer = null;
let answerMilliseconds = 0; // what the last refresh took

// An element with an id and data-refresh="SECONDS" is fetched again within that time.
const liveParts = () => [...document.querySelectorAll("[data-refresh]")];
const sessionOf = (page) => page.querySelector("meta[name=session]")?.content;

function prepare(root) {
  const language = document.documentElement.lang;
  for (const time of root.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  }
}

async function fetchPage(address, options = {}) {
  const response = await fetch(address, options);
  return { response, page: new DOMParser().parseFromString(await response.text(), "text/html") };
}

// A form's token is signed with the time, so it differs at every request.
function contentOf(element) {
  return element.outerHTML.replaceAll(/name="csrf_token" value="[^"]*"/g, "");
}

// The reader keeps their place: the focus, what is unfolded, and how far each box is scrolled.
function replaceInPlace(old, fresh) {
  const focusPlace = [...old.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  const scrolled = [...old.querySelectorAll(SCROLLABLE)].map((box) => [box.scrollLeft, box.scrollTop]);
  const unfolded = [...old.querySelectorAll("details")].map((details) => details.open);
  old.replaceWith(fresh);
  prepare(fresh);
  drawBoards(fresh);
  fresh.querySelectorAll("details").forEach((details, place) => (details.open = unfolded[place] ?? details.open));
  fresh.querySelectorAll(SCROLLABLE).forEach((box, place) => box.scrollTo(...(scrolled[place] ?? [0, 0])));
  fresh.querySelectorAll(FOCUSABLE)[focusPlace]?.focus({ preventScroll: true });
}

// Takes over each live part that has changed in this newer copy of the page.
function swapIn(page) {
  if (sessionOf(page) !== undefined && sessionOf(page) !== sessionOf(document)) return location.reload();
  for (const old of liveParts()) {
    const fresh = page.getElementById(old.id);
    if (!fresh || contentOf(fresh) === lastFetched.get(old.id)) continue;
    // When data-reload-at changes, the rest of the page has changed too.
    if (fresh.dataset.reloadAt !== old.dataset.reloadAt) return location.reload();
    lastFetched.set(old.id, contentOf(fresh));
    replaceInPlace(old, fresh);
  }
  document.dispatchEvent(new Event("refreshed"));
  refreshLater();
}

async function refresh() {
  if (document.hidden || !liveParts().length) return;
  const timer = refreshTimer;
  const began = performance.now();
  const fetched = await fetchPage(location.href).catch(() => null);
  answerMilliseconds = Math.min(performance.now() - began, 15000);
  if (refreshTimer !== timer) return; // something newer came in meanwhile
  if (fetched) swapIn(fetched.page);
  else refreshLater();
}

function refreshLater() {
  clearTimeout(refreshTimer);
  const seconds = liveParts().map((part) => Number(part.dataset.refresh));
  const milliseconds = Math.max(1000 * Math.min(...seconds), BACK_OFF * answerMilliseconds);
  refreshTimer = seconds.length ? setTimeout(refresh, milliseconds) : null;
}

function useOwnTimeZone(form) {
  const { moment, utc_offset: offset } = form.elements;
  if (moment.dataset.seconds) {
    const time = new Date(1000 * moment.dataset.seconds);
    moment.value = new Date(time - 60000 * time.getTimezoneOffset()).toISOString().slice(0, 16);
  }
  form.addEventListener("submit", () => (offset.value = -new Date(moment.value).getTimezoneOffset()));
}

// The second half of a double click would be refused as out of date, though the first has saved.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form[method=post] button")) event.preventDefault();
});
for (const part of liveParts()) lastFetched.set(part.id, contentOf(part));
refreshLater();
document.addEventListener("visibilitychange", refresh);
prepare(document);
document.querySelectorAll("[data-moment-form]").forEach(useOwnTimeZone);
document.querySelector("[data-print]")?.addEventListener("click", () => print());
