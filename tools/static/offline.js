// The service worker, which keeps a release for use offline. The build puts RELEASE and FILES above this line.
// A file in a folder that is named for its content never changes. The pages, which name those files, do.

const PATIENCE_MILLISECONDS = 3000;
const UNCHANGING = /^[0-9a-f]{12}\//;

const root = registration.scope;
const family = `arena ${root} `; // other sites may share this host
const cacheName = family + RELEASE;

async function keepRelease() {
  const cache = await caches.open(cacheName);
  for (const file of FILES) {
    const address = root + file;
    const response = UNCHANGING.test(file) ? await keptOrFetched(address) : await fetch(address, { cache: "no-cache" });
    if (!response.ok) throw new Error(`${response.status} ${address}`);
    await cache.put(address, response);
  }
  await skipWaiting();
}

async function dropOtherReleases() {
  for (const name of await caches.keys()) {
    if (name.startsWith(family) && name !== cacheName) await caches.delete(name);
  }
  await clients.claim();
}

async function keptOrFetched(address) {
  return (await caches.match(address)) ?? fetch(address);
}

// From the host while it answers, so that a new release is used at once.
async function newestPage(request, address) {
  const kept = await caches.match(address, { cacheName });
  if (!kept) return fetch(request);
  const fetched = fetch(address, { cache: "no-cache", redirect: "error" }).catch(() => null);
  const response = await Promise.race([fetched, new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS))]);
  return response?.ok ? response : kept;
}

addEventListener("install", (event) => event.waitUntil(keepRelease()));
addEventListener("activate", (event) => event.waitUntil(dropOtherReleases()));
addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  const address = url.origin + url.pathname;
  const file = address.slice(root.length).replace(/index\.html$/, "");
  if (!address.startsWith(root)) return;
  if (UNCHANGING.test(file)) event.respondWith(keptOrFetched(address));
  else if (FILES.includes(file)) event.respondWith(newestPage(event.request, root + file));
  else if (FILES.includes(`${file}/`)) event.respondWith(Response.redirect(`${address}/${url.search}`));
});
