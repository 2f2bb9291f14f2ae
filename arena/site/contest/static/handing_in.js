// Hands in without leaving the page, and shows a result only with its own code.

const handInForms = document.querySelectorAll("[data-hand-in]");
const refusal = document.getElementById("refusal");
let isSending = false;
let markedLine = null;

// While the editor holds other code, the result lists its own, and marks its faulty line there.
function matchResultToEditor() {
  const result = document.getElementById("result");
  const isInEditor = result.dataset.source === editor.getValue();
  for (const part of result.querySelectorAll("[data-other-code]")) part.hidden = isInEditor;
  if (markedLine) editor.removeLineClass(markedLine, "background", "faulty-line");
  const line = isInEditor ? Number(result.dataset.faultyLine) : 0;
  markedLine = line ? editor.addLineClass(line - 1, "background", "faulty-line") : null;
}

function followDeadline() {
  const isClosed = "closed" in document.getElementById("deadline").dataset;
  for (const form of handInForms) form.querySelector("button").disabled = isClosed || isSending;
}

// With room below it, since the score is yet to come.
function bringIntoView(element) {
  const { top } = element.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) element.scrollIntoView();
}

async function handIn(event) {
  event.preventDefault();
  const form = event.target;
  if (isSending) return;
  isSending = true;
  followDeadline();
  await saveDraft();
  const body = form === editorForm ? editorFields() : new FormData(form);
  const fetched = await fetchPage(form.action, { method: "POST", body }).catch(() => null);
  isSending = false;
  followDeadline();
  const isTaken = Boolean(fetched?.response.ok && fetched.page.getElementById("result"));
  refusal.hidden = isTaken;
  if (isTaken) {
    if (form !== editorForm) form.reset();
    swapIn(fetched.page);
  } else {
    refusal.textContent = fetched?.page.querySelector("main .notice.bad")?.textContent ?? refusal.dataset.noAnswer;
  }
  bringIntoView(isTaken ? document.getElementById("result") : refusal);
}

editor.on("changes", matchResultToEditor);
document.addEventListener("refreshed", matchResultToEditor);
document.addEventListener("refreshed", followDeadline);
for (const form of handInForms) form.addEventListener("submit", handIn);
matchResultToEditor();
