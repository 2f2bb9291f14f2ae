// The editor, its draft, and handing in without leaving the page.

const DRAFT_MILLISECONDS = 3000;

const editorForm = document.getElementById("editor");
const refusal = document.getElementById("refusal");
const draftState = document.getElementById("draft-state");
const sourceField = editorForm.elements.source;
const draftKey = `${editorForm.dataset.owner} ${editorForm.elements.file_name.value}`;
const indent = editorForm.dataset.mode === "text/x-yaml" ? 2 : 4;
let onServer = sourceField.defaultValue;
let draftTimer = null;
let markedLine = null;

const editor = CodeMirror.fromTextArea(sourceField, {
  mode: editorForm.dataset.mode,
  theme: "arena",
  lineNumbers: true,
  lineWrapping: true,
  matchBrackets: true,
  indentUnit: indent,
  viewportMargin: 50,
  screenReaderLabel: sourceField.getAttribute("aria-label"),
  extraKeys: {
    Tab: () => (editor.somethingSelected() ? editor.execCommand("indentMore") : editor.replaceSelection(" ".repeat(indent))),
    "Shift-Tab": "indentLess",
    Esc: () => document.getElementById("start-again").focus(),
    "Ctrl-Enter": () => editorForm.requestSubmit(),
    "Cmd-Enter": () => editorForm.requestSubmit(),
  },
});

// The tab holds what the server has not got yet, for as long as the server's draft is the one that it began from.
function keepInTab() {
  sessionStorage.setItem(draftKey, JSON.stringify({ base: onServer, source: editor.getValue() }));
}

function restoreFromTab() {
  const kept = JSON.parse(sessionStorage.getItem(draftKey));
  if (kept?.base === onServer && kept.source !== onServer) editor.setValue(kept.source);
}

async function saveDraft() {
  clearTimeout(draftTimer);
  draftTimer = null;
  const source = editor.getValue();
  if (source === onServer) return;
  editor.save();
  const request = { method: "POST", body: new FormData(editorForm), keepalive: document.hidden };
  const response = await fetch(editorForm.dataset.draftAddress, request).catch(() => null);
  if (response?.ok) onServer = source;
  draftState.textContent = response?.ok ? editorForm.dataset.saved : editorForm.dataset.unsaved;
  keepInTab();
}

function clearFaultyLine() {
  if (markedLine) editor.removeLineClass(markedLine, "background", "faulty-line");
}

function markFaultyLine() {
  clearFaultyLine();
  const line = Number(document.getElementById("result").dataset.faultyLine);
  if (line) markedLine = editor.addLineClass(line - 1, "background", "faulty-line");
}

async function handIn(event) {
  event.preventDefault();
  const form = event.target;
  const button = form.querySelector("button");
  if (button.disabled) return;
  button.disabled = true;
  editor.save();
  const source = editor.getValue();
  const fetched = await fetchPage(form.action, { method: "POST", body: new FormData(form) }).catch(() => null);
  button.disabled = false;
  const isTaken = Boolean(fetched?.response.ok && fetched.page.getElementById("result"));
  refusal.hidden = isTaken;
  if (isTaken) {
    if (form === editorForm) onServer = source;
    else form.reset();
    keepInTab();
    swapIn("result", fetched.page);
  } else {
    refusal.textContent = fetched?.page.querySelector("main .notice.bad")?.textContent ?? refusal.dataset.noAnswer;
  }
  (isTaken ? document.getElementById("result") : refusal).scrollIntoView({ block: "nearest" });
}

editor.on("change", () => {
  clearFaultyLine();
  draftState.textContent = "";
  draftTimer ??= setTimeout(saveDraft, DRAFT_MILLISECONDS);
  keepInTab();
});
document.getElementById("start-again").addEventListener("click", () => editor.setValue(editorForm.dataset.starter));
document.addEventListener("visibilitychange", saveDraft);
document.addEventListener("refreshed", markFaultyLine);
for (const form of document.querySelectorAll("[data-hand-in]")) form.addEventListener("submit", handIn);
restoreFromTab();
markFaultyLine();
