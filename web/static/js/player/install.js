// Starts the service worker. Its address names this version's files, so an upgrade of the site replaces it.
const assets = new URL("../../", import.meta.url).pathname;

navigator.serviceWorker?.register(`/service-worker.js?assets=${assets}`).catch(() => {}); // the site works without one
