// Conveniences of the teacher's forms. Each form also works without them.

function previewAsMenusChange(form) {
  form.addEventListener("change", ({ target }) => {
    if (target.name === "pasted") return;
    for (const menu of form.querySelectorAll("select")) {
      if (menu !== target && menu.value === target.value) menu.value = ""; // a meaning belongs to one column
    }
    form.submit();
    form.inert = true;
  });
  addEventListener("pageshow", () => (form.inert = false));
}

function printTheTypedAddress(form) {
  const field = form.elements.address;
  const remember = () => fetch(form.action, { method: "POST", body: new FormData(form), redirect: "manual", keepalive: true });
  field.addEventListener("input", () => {
    for (const place of document.querySelectorAll("[data-address]")) place.textContent = field.value;
    document.querySelector("[data-about-address]")?.remove();
  });
  field.addEventListener("change", remember);
  addEventListener("beforeprint", () => field.value === field.defaultValue || remember());
}

function offerTheColumnsPoints(form) {
  const { column, points } = form.elements;
  column.addEventListener("change", () => (points.value = column.selectedOptions[0].dataset.points ?? ""));
  points.required = true;
}

function askBeforeLeavingUnsavedText(form) {
  let isUnsaved = form.dataset.guardText === "unsaved";
  form.addEventListener("input", () => (isUnsaved = true));
  form.addEventListener("submit", () => (isUnsaved = false));
  addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
}

document.querySelectorAll("[data-guard-text]").forEach(askBeforeLeavingUnsavedText);
document.querySelectorAll("[data-preview]").forEach(previewAsMenusChange);
document.querySelectorAll("[data-slips]").forEach(printTheTypedAddress);
document.querySelectorAll("[data-gradebook]").forEach(offerTheColumnsPoints);
