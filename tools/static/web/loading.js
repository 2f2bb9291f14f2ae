// What is shown until Python has drawn a page, and if it cannot.

const screen = document.querySelector(".loading");
const versions = [...screen.querySelectorAll(":scope > [lang]")];

export function showLoading(wantedLanguages) {
  const versionFor = (tag) => versions.find((version) => version.lang.split("-")[0] === tag.split("-")[0]);
  const chosen = wantedLanguages.map(versionFor).find(Boolean) ?? versions[0];
  for (const version of versions) version.hidden = version !== chosen;
  document.documentElement.lang = chosen.lang;
  document.body.replaceChildren(screen);
}

export function showProgress(bytes, allBytes) {
  const megabytes = (count) => Math.round(count / 1e6);
  for (const version of versions) {
    const bar = version.querySelector("progress");
    const status = version.querySelector("[role=status]");
    const { downloading, starting } = status.dataset;
    const counted = downloading.replace("{done}", megabytes(bytes)).replace("{all}", megabytes(allBytes));
    const text = bytes < allBytes ? counted : starting;
    if (status.textContent !== text) status.textContent = text; // or a screen reader would say it for every packet
    if (bytes < allBytes) bar.value = bytes / allBytes;
    else bar.removeAttribute("value");
  }
}

export function showFailure(error, wantedLanguages) {
  showLoading(wantedLanguages);
  for (const part of screen.querySelectorAll("[data-while]")) {
    part.hidden = part.dataset.while !== "failed";
    if (part.hidden) continue;
    part.querySelector("small").textContent = error.message.trim().split("\n").at(-1);
    part.querySelector("button").onclick = () => location.reload();
  }
}

export function smallPrint(language) {
  const footer = versions.find((version) => version.lang === language).querySelector("footer").cloneNode(true);
  footer.hidden = false;
  return footer;
}

// These are relative to the page's address, which will change.
for (const link of document.querySelectorAll("link[rel=icon], .small-print a")) link.setAttribute("href", link.href);
