// Shows the pages that Python draws. Loading a document would start Python anew, so one document shows them all in turn.

import { showFailure, showLoading, smallPrint } from "./loading.js";
import { ROOT, isPage, request, wantedLanguages } from "./requests.js";

const KEEP_FILE_MILLISECONDS = 60_000;

const texts = new Map(); // of styles and scripts, by address
const programs = new Map(); // by the addresses of their scripts
let visit = new AbortController(); // ends when the visitor leaves the page that is shown
let shownAddress = null;

async function open(address, { remember = true } = {}) {
  const signal = leave();
  const { url, response } = await whileBusy(request(address, () => !signal.aborted));
  if (isPage(response)) return show(url, response, signal, remember);
  await save(response); // a file's address was opened in a tab of its own
  await open(ROOT, { remember });
}

async function download(address) {
  const { signal } = visit;
  const { url, response } = await whileBusy(request(address, () => !signal.aborted));
  if (isPage(response)) await show(url, response, leave(), true); // a refusal
  else await save(response);
}

// Gives the signal of the next visit.
function leave() {
  visit.abort();
  visit = new AbortController();
  return visit.signal;
}

async function show(url, response, signal, remember) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const [styles, program] = await Promise.all([stylesOf(page), programOf(page)]);
  if (signal.aborted) return;
  if (remember && url.href !== location.href) history.pushState(null, "", url);
  else history.replaceState(null, "", url);
  shownAddress = url.pathname + url.search;
  document.title = page.title;
  document.documentElement.lang = page.documentElement.lang;
  document.adoptedStyleSheets = styles;
  page.body.append(smallPrint(page.documentElement.lang));
  document.body.replaceWith(page.body);
  scrollTo(0, 0);
  program(surroundings(signal));
}

async function save(response) {
  const link = document.createElement("a");
  link.download = response.headers.get("Content-Disposition").match(/filename="?([^";]+)/)[1];
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_FILE_MILLISECONDS);
}

function whileBusy(work) {
  const main = document.querySelector("main");
  main.setAttribute("aria-busy", String(shownAddress !== null));
  return work.finally(() => main.removeAttribute("aria-busy"));
}

async function textOf(address) {
  if (!texts.has(address)) texts.set(address, await (await request(address)).response.text());
  return texts.get(address);
}

function stylesOf(page) {
  const links = [...page.querySelectorAll("link[rel=stylesheet]")];
  return Promise.all(links.map(async (link) => new CSSStyleSheet().replace(await textOf(link.getAttribute("href")))));
}

// A page's scripts as one function, since they declare their names again for each page.
async function programOf(page) {
  const addresses = [...page.querySelectorAll("head script[src]")].map((script) => script.getAttribute("src"));
  const key = addresses.join(" ");
  if (!programs.has(key)) {
    const scripts = await Promise.all(addresses.map(textOf));
    const source = `export default function ({ fetch, addEventListener }) {\n${scripts.join(";\n")}\n}`;
    const module = await import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    programs.set(key, module.default);
  }
  return programs.get(key);
}

// What a page's scripts get in the place of the browser's own. Both fall silent when the page is left.
function surroundings(left) {
  return {
    addEventListener: (type, listener, options = {}) => addEventListener(type, listener, { ...options, signal: left }),
    fetch: (address, { signal } = {}) =>
      new Promise((resolve, reject) => {
        signal?.addEventListener("abort", () => reject(signal.reason));
        request(address, () => !left.aborted && !signal?.aborted).then(({ response }) => resolve(response), fail);
      }),
  };
}

function fail(error) {
  visit.abort();
  showFailure(error, wantedLanguages());
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/']:not([target])");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  (link.matches("[data-file]") ? download(link.href) : open(link.href)).catch(fail);
});

addEventListener("popstate", (event) => {
  const isStepShown = !visit.signal.aborted && document.querySelector("[data-address]");
  if (isStepShown && location.pathname !== ROOT.pathname) return; // workbench.js goes from step to step
  if (!isStepShown && location.pathname + location.search === shownAddress) return;
  event.stopImmediatePropagation();
  open(location.href, { remember: false }).catch(fail);
});

showLoading(wantedLanguages());
await open(location.href, { remember: false }).catch(fail);
// Only now, when the browser has the large files already. Without HTTPS there is none, and the rest still works.
navigator.serviceWorker?.register(new URL("offline.js", ROOT), { updateViaCache: "none" }).catch(console.warn);
