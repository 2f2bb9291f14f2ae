// Keeps parts of a page up to date, and shows times in the reader's time zone.

const FOCUSABLE = "a, button, [tabindex]";
const lastFetched = new Map(); // by id, as it came from the server
const refreshTimers = new Map();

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

// Puts another page's element of this id in the place of ours, unless nothing changed.
function swapIn(id, page) {
  const fresh = page.getElementById(id);
  // When data-reload-at changes, the rest of the page has changed too.
  if (fresh && fresh.dataset.reloadAt !== document.getElementById(id).dataset.reloadAt) return location.reload();
  if (fresh && fresh.outerHTML !== lastFetched.get(id)) {
    lastFetched.set(id, fresh.outerHTML);
    const old = document.getElementById(id);
    const focusPlace = [...old.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
    old.replaceWith(fresh);
    prepare(fresh);
    drawBoards(fresh);
    fresh.querySelectorAll(FOCUSABLE)[focusPlace]?.focus({ preventScroll: true });
    fresh.dispatchEvent(new CustomEvent("refreshed", { bubbles: true }));
  }
  keepRefreshing(id);
}

// An element with data-refresh="SECONDS" is fetched again after that time.
function keepRefreshing(id) {
  clearTimeout(refreshTimers.get(id));
  const seconds = document.getElementById(id).dataset.refresh;
  if (!seconds) return;
  const timer = setTimeout(async () => {
    const fetched = document.hidden ? null : await fetchPage(location.href).catch(() => null);
    if (refreshTimers.get(id) !== timer) return; // something newer came in meanwhile
    if (fetched?.page.querySelector("[data-sign-in]")) location.reload();
    else if (fetched) swapIn(id, fetched.page);
    else keepRefreshing(id);
  }, 1000 * seconds);
  refreshTimers.set(id, timer);
}

function useOwnTimeZone(form) {
  const { moment, utc_offset: offset } = form.elements;
  if (moment.dataset.seconds) {
    const time = new Date(1000 * moment.dataset.seconds);
    moment.value = new Date(time - 60000 * time.getTimezoneOffset()).toISOString().slice(0, 16);
  }
  form.addEventListener("submit", () => (offset.value = -new Date(moment.value).getTimezoneOffset()));
}

for (const element of document.querySelectorAll("[data-refresh]")) {
  lastFetched.set(element.id, element.outerHTML);
  keepRefreshing(element.id);
}
prepare(document);
document.querySelectorAll("[data-moment-form]").forEach(useOwnTimeZone);
document.querySelector("[data-print]")?.addEventListener("click", () => print());
if (document.querySelector("[data-sign-in]")) sessionStorage.clear(); // the last pupil's draft
