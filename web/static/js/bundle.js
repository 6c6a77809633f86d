/**
 * Has the album's button for buying tracks start at the locked track that was last chosen.
 * @param {HTMLAnchorElement} link
 * @param {AbortSignal} signal
 */
export default function bundle(link, signal) {
  document.addEventListener("click", ({ target }) => {
    const track = /** @type {Element} */ (target).closest("[data-locked]")?.getAttribute("data-play");
    if (!track) return;
    const address = new URL(link.href);
    address.searchParams.set("track_id", track);
    link.href = address.href;
  }, { signal });
}
