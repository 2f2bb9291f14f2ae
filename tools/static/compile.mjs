// Runs compiling.py on Pyodide: node compile.mjs WORK_FOLDER

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const work = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(join(work, "pyodide", "pyodide.mjs")));
const pyodide = await loadPyodide({ env: { PYTHONPATH: "/packages", PYTHONHASHSEED: "0" } });
pyodide.FS.mkdir("/work");
pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root: work }, "/work");
try {
  pyodide.runPython(readFileSync(new URL("compiling.py", import.meta.url), "utf8"));
} catch (error) {
  console.error(error.message); // Node would print the whole of Pyodide's script
  process.exit(1);
}
