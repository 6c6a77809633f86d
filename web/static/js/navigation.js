// Moves between pages by replacing #page, so that the player plays on. A link with data-reload loads as usual.
import { seen } from "./api.js";
import { find } from "./dom.js";

let leaving = new AbortController();
let loading = new AbortController();
let shown = location.pathname + location.search;

/**
 * Starts the module that each [data-module] names. Its default export gets the element, and a signal that
 * aborts when the page is left. Then "storyhall:page" fires on the document.
 */
export async function enliven() {
  const { signal } = leaving;
  const page = find(document, "#page", HTMLElement);
  for (const tab of page.querySelectorAll(":is(.tabs, .chip-row) > [aria-current]")) {
    const strip = /** @type {HTMLElement} */ (tab.parentElement);
    strip.scrollLeft += tab.getBoundingClientRect().right - strip.getBoundingClientRect().right + 48; // with a bit of the next
  }
  await Promise.all([...page.querySelectorAll("[data-module]")].map(async (element) => {
    const module = await import(`./${element.getAttribute("data-module")}.js`);
    if (!signal.aborted) module.default(element, signal);
  }));
  page.ariaBusy = "false";
  document.dispatchEvent(new Event("storyhall:page"));
}

/**
 * Shows another page of the site.
 * @param {string} url
 * @param {{stay?: boolean}} [options] stay keeps the place in the history and on the page
 */
export async function visit(url, { stay = false } = {}) {
  loading.abort();
  const { signal } = (loading = new AbortController());
  const old = find(document, "#page", HTMLElement);
  old.ariaBusy = "true";
  try {
    const response = await fetch(url, { headers: seen(), signal });
    if (!response.headers.get("Content-Type")?.startsWith("text/html")) throw new Error("Not a page");
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    const page = find(next, "#page", HTMLElement);
    const address = new URL(response.url);
    address.hash = new URL(url, location.href).hash;

    leaving.abort();
    leaving = new AbortController();
    page.ariaBusy = "true";
    old.replaceWith(page);
    document.title = next.title;
    history[stay ? "replaceState" : "pushState"](null, "", address);
    shown = address.pathname + address.search;
    if (!stay) {
      scrollTo(0, 0);
      find(page, "main", HTMLElement).focus({ preventScroll: true });
      document.getElementById(address.hash.slice(1))?.scrollIntoView();
    }
  } catch {
    if (signal.aborted) return;
    old.ariaBusy = "false";
    return location.assign(url);
  }
  await enliven();
}

/** Shows this page again as it is now. */
export const refresh = () => visit(location.href, { stay: true });

addEventListener("popstate", () => {
  if (location.pathname + location.search !== shown) refresh();
});

addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  for (const menu of document.querySelectorAll(".dropdown[open]")) {
    if (!menu.contains(target)) menu.removeAttribute("open");
  }
  const link = target.closest("a[href]:not([download], [target], [data-reload])");
  const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented || modified || link.origin !== location.origin) return;
  if (link.hash && link.pathname + link.search === shown) return;
  event.preventDefault();
  visit(link.href);
});

addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const action = form.getAttribute("action");
  if (action === null || event.defaultPrevented) return;
  event.preventDefault();
  const fields = /** @type {string[][]} */ ([...new FormData(form, event.submitter)].filter(([, value]) => value));
  visit(`${action}?${new URLSearchParams(fields)}`);
});
