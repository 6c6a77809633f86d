import { api } from "./api.js";
import { refresh } from "./navigation.js";

/**
 * Shows the page again in a second, or once nothing in it is unfolded or being typed.
 * @param {AbortSignal} left
 * @param {() => Promise<boolean>} [changed] says whether there is anything new
 */
export async function refreshSoon(left, changed = async () => true) {
  for (let pause = 1000; ; pause = Math.min(pause * 1.2, 5000)) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    if (left.aborted) return;
    if (document.hidden || document.querySelector("main :is(details[open], input:focus, form[aria-busy=true]), #page[aria-busy=true]")) continue;
    if (await changed().catch(() => false) && !left.aborted) return refresh();
  }
}

/**
 * Keeps a page current while something on it is under way. With data-watch, it waits until the newest event of that
 * history is no longer data-newest.
 * @param {HTMLElement} part
 * @param {AbortSignal} left
 */
export default function live(part, left) {
  const { watch, newest } = part.dataset;
  refreshSoon(left, async () => !watch || String((await api(`GET ${watch}`)).items[0]?.position ?? "") !== newest);
}
