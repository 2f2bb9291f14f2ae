// The editor. drafts.js keeps its text, and handing_in.js sends it.

const editorForm = document.getElementById("editor");
const sourceField = editorForm.elements.source;
const isCard = editorForm.dataset.mode === "text/x-yaml";
const indent = isCard ? 2 : 4;
// What only looks plain, from a Chinese keyboard or a web page. A name may hold any letter, and a card most signs.
const STRAY = isCard ? /(?![ \xa0])[\p{Zs}\p{Cf}\u2018\u2019\u201c\u201d]/u : /[^\0-\x7f\p{L}\p{M}]/u;

const editor = CodeMirror.fromTextArea(sourceField, {
  mode: editorForm.dataset.mode,
  theme: "arena",
  inputStyle: "textarea", // a phone's default holds back the word that its keyboard is still composing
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

editor.addOverlay({
  token(stream) {
    const found = STRAY.exec(stream.string.slice(stream.pos));
    if (found?.index === 0) {
      stream.pos += found[0].length;
      return "stray";
    }
    stream.pos = found ? stream.pos + found.index : stream.string.length;
    return null;
  },
});

// Leaving the editor ends a word that is being composed, and the browser then scrolls to it. That would take a button
// from under the finger, so the editor is left only once the click has landed.
const leavesEditor = (event) => editor.hasFocus() && event.target.closest("a, button");
document.addEventListener("mousedown", (event) => leavesEditor(event) && event.preventDefault());
document.addEventListener("click", (event) => leavesEditor(event) && editor.getInputField().blur(), { capture: true });

document.getElementById("start-again").addEventListener("click", () => editor.setValue(editorForm.dataset.starter));
