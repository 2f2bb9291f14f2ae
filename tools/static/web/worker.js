// Runs Python, so that its work never freezes the page. python.js starts it, times it and ends it.

const WASM_PAGE_BYTES = 65_536;
const PACKAGES = "/packages";
const GC_EXPORTS = ["trampoline_call", "JsvError_Check"]; // one from each of Pyodide's modules that use WebAssembly GC

let respond = null;
let usedBytes = 0;

async function start({ root, release, isIos }) {
  const address = (name) => new URL(release.files[name], root).href;
  countDownloads(release.bytes);
  limitMemory(release.megabytes * 2 ** 20);
  if (isIos) refuseWebAssemblyGc();
  // Some hosts give .wasm the wrong type, and Pyodide would wait for ever after a failure here.
  WebAssembly.instantiateStreaming = async (response, imports) => WebAssembly.instantiate(await (await response).arrayBuffer(), imports).catch(fail);

  const [pyodide, ...archives] = await Promise.all([
    loadPython(address, release.lock),
    ...["libraries.zip", "arena.zip"].map(async (name) => (await fetch(address(name))).arrayBuffer()),
  ]);
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", { extractDir: PACKAGES });
  pyodide.pyimport("importlib").invalidate_caches();
  const serverless = pyodide.pyimport("arena.site.serverless");
  respond = ({ address, headers, stopped }) => {
    let job = 0;
    const beginJob = () => {
      job += 1;
      postMessage({ job });
      return stopped[job];
    };
    const response = serverless.respond(root, address, headers, beginJob);
    try {
      return response.toJs({ dict_converter: Object.fromEntries });
    } finally {
      response.destroy();
    }
  };
}

async function loadPython(address, lock) {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([import(address("pyodide.js")), import(address("pyodide.asm.js"))]);
  return loadPyodide({
    createPyodideModule,
    indexURL: new URL(".", address("pyodide.asm.wasm")).href,
    stdLibURL: address("python_stdlib.zip"),
    lockFileContents: lock,
    packageBaseUrl: new URL(".", location).href, // in the place of Pyodide's own site
    env: { PYTHONPATH: PACKAGES, PYTHONDONTWRITEBYTECODE: "1" },
  });
}

// Pyodide fetches its own files, so they are counted as they pass.
function countDownloads(allBytes) {
  const plainFetch = fetch;
  let bytes = 0;
  async function download(address) {
    const response = await plainFetch(address);
    if (!response.ok) throw new Error(`${response.status} ${address}`);
    const reader = response.body.getReader();
    const pieces = [];
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      pieces.push(piece.value);
      bytes += piece.value.length;
      postMessage({ progress: [bytes, allBytes] });
    }
    return new Response(new Blob(pieces));
  }
  self.fetch = (address) => download(address).catch(fail);
}

function limitMemory(mostBytes) {
  const grow = WebAssembly.Memory.prototype.grow;
  WebAssembly.Memory.prototype.grow = function (pages) {
    usedBytes = this.buffer.byteLength + pages * WASM_PAGE_BYTES;
    if (usedBytes <= mostBytes) return grow.call(this, pages);
    postMessage({ limit: "memory" });
    throw new RangeError("Out of memory");
  };
}

// WebAssembly GC crashes tabs on iOS and iPadOS 18. Where a module that uses it does not compile, Pyodide uses JavaScript.
function refuseWebAssemblyGc() {
  const { compile, Module } = WebAssembly;
  function checked(module) {
    if (Module.exports(module).some(({ name }) => GC_EXPORTS.includes(name))) throw new WebAssembly.CompileError("WebAssembly GC is unsafe here");
    return module;
  }
  WebAssembly.Module = new Proxy(Module, { construct: (target, values) => checked(new target(...values)) });
  WebAssembly.compile = async (bytes) => checked(await compile(bytes));
}

function fail(error) {
  postMessage({ failure: String(error?.message ?? error) });
  return new Promise(() => {}); // the page ends this worker
}

onmessage = async ({ data }) => {
  try {
    if (data.release) {
      await start(data);
      postMessage({ isReady: true });
    } else postMessage({ response: respond(data), megabytes: usedBytes / 2 ** 20 });
  } catch (error) {
    fail(error);
  }
};
