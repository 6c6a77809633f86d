// Offers the ways to unlock a track, when its preview ends or it has none.
import { find } from "../dom.js";
import { t } from "../text.js";
import { actions } from "./bar.js";
import { now, on, tell } from "./engine.js";

const offer = find(document, "#offer", HTMLDialogElement);

on("locked", ({ id, title, album_id, offers = [] }) => {
  const previewed = now.track?.id === id && now.link?.preview;
  find(offer, "h2", HTMLElement).textContent = title;
  find(offer, "p", HTMLElement).textContent = offers.length === 0 ? t("offer.none") : previewed ? t("offer.preview") : t("offer.locked");
  /** @type {Record<string, string>} */
  const addresses = { album: `/checkout?kind=album&album_id=${album_id}`, tracks: `/checkout?kind=tracks&track_id=${id}&count=1`, vip: "/vip" };
  for (const [kind, href] of Object.entries(addresses)) {
    Object.assign(find(offer, `[data-offer=${kind}]`, HTMLAnchorElement), { href, hidden: !offers.includes(kind) });
  }
  offer.showModal();
});

actions.offer = () => tell("locked");
offer.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (target.closest("a")) actions.collapse();
  if (target.closest("a, button")) offer.close();
});
