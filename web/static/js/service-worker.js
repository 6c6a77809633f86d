// Keeps the site's own files, and a page for when the network is down. It keeps nothing of any person's, and leaves
// the API and audio alone.

/** @typedef {Event & {request: Request, waitUntil(work: Promise<unknown>): void, respondWith(answer: Promise<Response>): void}} WorkerEvent */

const worker = /** @type {{addEventListener(type: string, listener: (event: WorkerEvent) => void): void, skipWaiting(): Promise<void>}} */ (
  /** @type {unknown} */ (self)
);
const assets = new URLSearchParams(location.search).get("assets") ?? "/assets/";
const offlinePage = "/offline";

worker.addEventListener("install", (event) => event.waitUntil((async () => {
  const cache = await caches.open(assets);
  await cache.addAll([new Request(offlinePage, { credentials: "omit" }), ...["site.css", "logo.svg", "icons.svg"].map((name) => assets + name)]);
  await worker.skipWaiting();
})()));

worker.addEventListener("activate", (event) => event.waitUntil((async () => {
  for (const name of await caches.keys()) if (name !== assets) await caches.delete(name);
})()));

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method !== "GET" || origin !== location.origin || /^\/(api|media)\//.test(pathname)) return;
  if (request.mode === "navigate") event.respondWith(fetch(request).catch(async () => (await stored(offlinePage)) ?? Response.error()));
  else if (pathname.startsWith(assets)) event.respondWith(asset(request));
});

/**
 * @param {Request | string} request
 * @returns {Promise<Response | undefined>}
 */
const stored = (request) => caches.match(request, { ignoreVary: true });

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function asset(request) {
  const kept = await stored(request);
  if (kept) return kept;
  const response = await fetch(request);
  if (response.headers.get("Cache-Control")?.includes("immutable")) await (await caches.open(assets)).put(request, response.clone());
  return response;
}
