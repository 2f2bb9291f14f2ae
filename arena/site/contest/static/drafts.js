// Keeps what is typed: on the server, and until it has arrived there, in this tab.
// The server has a draft for each sitting, so text that is replaced in a new sitting can be had back.

const DRAFT_MILLISECONDS = 3000;
const LARGE_CUT = 60; // characters
const LARGEST_PARTING_DRAFT = 15000; // characters: a request that outlives its page may have 64 kB

const draftState = document.getElementById("draft-state");
const draftKey = `draft ${editorForm.dataset.owner} ${editorForm.elements.file_name.value}`;
const ownSittings = new Set(["", editorForm.dataset.sitting]); // those whose text this tab has held
let sitting = newSitting();
let lastSent = editor.getValue(); // null if that failed
let saving = Promise.resolve(); // drafts go one after another, so that the latest arrives last
let draftTimer = null;

function newSitting() {
  const name = Math.random().toString(36).slice(2);
  ownSittings.add(name);
  return name;
}

function editorFields() {
  editor.save();
  const fields = new FormData(editorForm);
  fields.set("sitting", sitting);
  return fields;
}

// Its promise is kept once the server has answered for all that has been typed.
function saveDraft() {
  clearTimeout(draftTimer);
  draftTimer = null;
  const source = editor.getValue();
  if (source !== lastSent) {
    lastSent = source;
    const fields = editorFields();
    saving = saving.then(() => sendDraft(source, fields));
  }
  return saving;
}

async function sendDraft(source, body) {
  const request = { method: "POST", body, keepalive: source.length <= LARGEST_PARTING_DRAFT };
  const response = await fetch(editorForm.dataset.draftAddress, request).catch(() => null);
  if (!response?.ok) {
    lastSent = null;
    draftState.textContent = editorForm.dataset.unsaved;
    return;
  }
  if (!ownSittings.has(response.headers.get("Replaced-Sitting"))) document.getElementById("other-tab").hidden = false;
  if (source === editor.getValue()) {
    sessionStorage.removeItem(draftKey);
    draftState.textContent = editorForm.dataset.saved;
  }
}

function restoreFromTab() {
  const kept = JSON.parse(sessionStorage.getItem(draftKey));
  const fromServer = editor.getValue();
  sessionStorage.removeItem(draftKey);
  if (!kept || kept.source === fromServer) return;
  const serverHasNewer = !kept.sittings.includes(editorForm.dataset.sitting);
  for (const name of kept.sittings) ownSittings.add(name);
  editor.setValue(kept.source);
  if (serverHasNewer) editor.setValue(fromServer); // which makes the tab's text an earlier draft
}

editor.on("beforeChange", (_editor, change) => {
  if (change.origin === "setValue" || editor.getRange(change.from, change.to).length >= LARGE_CUT) {
    saveDraft();
    sitting = newSitting();
  }
});
editor.on("change", () => {
  draftState.textContent = "";
  draftTimer ??= setTimeout(saveDraft, DRAFT_MILLISECONDS);
  sessionStorage.setItem(draftKey, JSON.stringify({ source: editor.getValue(), sittings: [...ownSittings] }));
});
editor.on("blur", saveDraft);
document.addEventListener("visibilitychange", saveDraft);
// A form that leaves the page waits for the draft. After Sign out, the server would refuse it.
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  event.preventDefault();
  saveDraft().then(() => event.target.submit());
});
restoreFromTab();
