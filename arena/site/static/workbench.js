// Follows the workbench's links and forms without loading a whole new page, so that the focus and the scroll stay.
// The server draws every page, and each page states the address that brings it back.

const TYPING_MILLISECONDS = 300;
const SLOW_MILLISECONDS = 400;
const RETRY_MILLISECONDS = 2000;
const MOST_RETRIES = 3;
const BUSY = 503;
const MOST_ZOOM = 2;
const SPARE_PIXELS = 8;
const BOXES = ":is(.sentence, .field) input[id]";

const main = document.querySelector("main");
const announcer = document.body.appendChild(make("div", { class: "visually-hidden", role: "status" }));
const workbench = () => main.querySelector(".workbench");
let pending = null;
let typingTimer = null;

// Null if a later request has taken this one's place.
async function fetchPage(address) {
  clearTimeout(typingTimer);
  pending?.abort();
  const request = (pending = new AbortController());
  const slowTimer = setTimeout(() => main.setAttribute("aria-busy", "true"), SLOW_MILLISECONDS);
  try {
    let response = await fetch(address, { signal: request.signal });
    for (let tries = 0; response.status === BUSY && tries < MOST_RETRIES; tries++) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      response = await fetch(address, { signal: request.signal });
    }
    return new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    if (request.signal.aborted) return null;
    return new Document();
  } finally {
    clearTimeout(slowTimer);
    main.removeAttribute("aria-busy");
  }
}

async function go(address, { remember = true } = {}) {
  const page = await fetchPage(address);
  if (!page) return;
  const arrived = page.querySelector(".workbench");
  if (!arrived) return location.assign(address); // an error, which the browser shows as it is
  const isSameStep = arrived.dataset.step === workbench().dataset.step;
  const focused = document.activeElement.closest("[id]:not(main)")?.id;
  const opened = [...main.querySelectorAll("details[id][open]")].map((details) => details.id);
  if (remember && arrived.dataset.address !== workbench().dataset.address) history.pushState(null, "", arrived.dataset.address);
  document.title = page.title;
  workbench().replaceWith(arrived);
  takeLanguageLink(page);
  for (const id of isSameStep ? opened : []) document.getElementById(id)?.setAttribute("open", "");
  drawBoards(main);
  settle();
  if (isSameStep) restoreFocus(focused);
  else {
    scrollTo(0, 0);
    main.querySelector("h1").focus({ preventScroll: true });
  }
}

function takeLanguageLink(page) {
  document.querySelector(".language").href = page.querySelector(".language").getAttribute("href");
}

function settle() {
  history.replaceState(null, "", workbench().dataset.address);
  announcer.textContent = [...main.querySelectorAll("[data-announce]")].map((part) => part.innerText).join(" ");
  for (const part of main.querySelectorAll("[data-share]")) part.style.setProperty("--share", part.dataset.share);
  for (const field of main.querySelectorAll("[data-own-address]")) field.value = new URL(field.dataset.ownAddress, location).href;
  for (const grid of main.querySelectorAll(".blocks")) {
    (grid.querySelector("[aria-current]") ?? grid.querySelector("button")).tabIndex = 0;
  }
  const mistake = document.getElementById("mistake");
  const control = mistake && main.querySelector("[aria-invalid='true']");
  (control?.closest(".pair") ?? control?.closest(".sentence, .field"))?.after(mistake);
  control?.closest("details")?.setAttribute("open", "");
  main.querySelectorAll(BOXES).forEach(showWhole);
}

// A box grows with its text. Text that is too long even for the whole line is repeated below it.
function showWhole(box) {
  const hiddenWidth = () => box.scrollWidth - box.clientWidth;
  const id = `whole-${box.id}`;
  document.getElementById(id)?.remove();
  box.style.minWidth = "";
  if (hiddenWidth() <= 0) return;
  const line = box.closest(".sentence, .field");
  box.style.minWidth = `${Math.min(box.offsetWidth + hiddenWidth() + SPARE_PIXELS, line.clientWidth - SPARE_PIXELS)}px`;
  if (hiddenWidth() > 0) (box.closest(".pair") ?? line).after(make("code", { id, class: "whole-text", "aria-hidden": "true" }, box.value));
}

function restoreFocus(id) {
  const wanted = main.querySelector("[aria-invalid='true']") ?? main.querySelector("[data-focus]");
  if (wanted) {
    wanted.focus({ preventScroll: true });
    const bringIntoView = () => wanted.scrollIntoView({ block: wanted.matches("h2") ? "start" : "center" });
    main.querySelector(".tree img")?.addEventListener("load", bringIntoView); // only then is the page long enough
    return bringIntoView();
  }
  [...main.querySelectorAll("[data-result], #mistake")].at(-1)?.scrollIntoView({ block: "nearest" });
  const same = document.getElementById(id) ?? main.querySelector("[data-spare-focus]") ?? main.querySelector("h1");
  (same.querySelector(".live-board > [tabindex]") ?? same).focus({ preventScroll: true });
}

function addressOf(form, submitter = null, path = submitter?.getAttribute("formaction") ?? form.getAttribute("action")) {
  return `${path}?${new URLSearchParams(new FormData(form, submitter))}`;
}

// While someone types, only the parts that answer them are replaced, and never the controls.
async function preview(form) {
  const page = await fetchPage(addressOf(form));
  const arrived = page?.querySelector(".workbench");
  if (!arrived) return;
  document.getElementById("mistake")?.remove();
  for (const part of main.querySelectorAll("[data-follows-typing]")) {
    part.replaceChildren(...(page.getElementById(part.id)?.childNodes ?? []));
  }
  for (const control of form.querySelectorAll("input[id]")) {
    const twin = page.getElementById(control.id); // another control, if an empty row above has been left out
    for (const name of ["aria-invalid", "aria-describedby"]) {
      const value = twin?.value === control.value.trim() && twin.getAttribute(name);
      if (value) control.setAttribute(name, value);
      else control.removeAttribute(name);
    }
  }
  for (const row of form.querySelectorAll(".at-fault")) row.classList.remove("at-fault");
  workbench().dataset.address = arrived.dataset.address;
  takeLanguageLink(page);
  drawBoards(main);
  settle();
}

main.addEventListener("submit", (event) => {
  if (event.target.method !== "get") return;
  event.preventDefault();
  go(addressOf(event.target, event.submitter));
});

main.addEventListener("input", (event) => {
  const form = event.target.form;
  if (event.target.matches(BOXES)) showWhole(event.target);
  if (!form?.matches("[data-previews]")) return;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => preview(form), TYPING_MILLISECONDS);
});

// The first click of a double click has put another row under the pointer.
main.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest(".row-buttons")) event.preventDefault();
});

main.addEventListener("toggle", (event) => event.target.querySelectorAll(BOXES).forEach(showWhole), true);

main.addEventListener("change", (event) => {
  if (event.target.matches("[data-submits]")) event.target.form.requestSubmit();
});

main.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([data-file], [target])");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const form = link.matches("[data-takes-typing]") && main.querySelector("[data-previews]");
  go(form ? addressOf(form, null, link.pathname) : link.href);
});

main.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-copies]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copies);
  field.select();
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(field.value);
  } catch {
    // A class reaches the teacher's laptop without HTTPS, and there browsers have no clipboard object. Some refuse it.
    isCopied = document.execCommand("copy");
  }
  if (isCopied) document.getElementById("copied").textContent = button.dataset.done;
});

// A tree fits its frame at first. Zooming keeps what is in the middle of the frame there.
main.addEventListener("click", (event) => {
  const factor = event.target.closest("[data-zooms]")?.dataset.zooms;
  if (!factor) return;
  const frame = main.querySelector(".tree");
  const picture = frame.firstElementChild;
  const across = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth;
  const down = frame.scrollTop / frame.scrollHeight;
  const fitting = Math.min(frame.clientWidth, picture.naturalWidth);
  picture.style.width = `${Math.min(Math.max(picture.width * factor, fitting), MOST_ZOOM * picture.naturalWidth)}px`;
  picture.style.maxWidth = "none";
  frame.scrollTo(across * frame.scrollWidth - frame.clientWidth / 2, down * frame.scrollHeight);
});

// A grid is one stop for the Tab key, and the arrow keys move within it.
main.addEventListener("keydown", (event) => {
  const cell = event.target.closest(".grid tbody td");
  const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
  if (!cell || down === undefined || event.altKey) return;
  event.preventDefault();
  const blocks = [...cell.closest(".blocks").querySelectorAll(".grid")];
  const rowAt = (index) => blocks.flatMap((block) => [...(block.tBodies[0].rows[index]?.querySelectorAll("td") ?? [])]);
  let row = cell.parentElement.sectionRowIndex;
  let column = rowAt(row).indexOf(cell);
  let reached;
  do reached = rowAt((row += down))[(column += right)];
  while (reached && !reached.firstElementChild); // a position that cannot happen has no button
  // A race's first cell is alone in its row and its column, so from there any key leads to the next cell.
  const next = reached?.firstElementChild ?? (cell.parentElement.querySelectorAll("button").length === 1 && cell.matches(":nth-child(2)") ? blocks[0].querySelectorAll("button")[1] : null);
  if (!next) return;
  event.target.tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
});

addEventListener("popstate", () => {
  if (location.pathname + location.search !== workbench().dataset.address) go(location.href, { remember: false });
});

settle();
