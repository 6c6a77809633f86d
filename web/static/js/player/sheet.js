// The player at full size, and its panels.
import { find } from "../dom.js";
import { actions } from "./bar.js";
import { on, player } from "./engine.js";
import { cover } from "./parts.js";
import { loadQueue } from "./queue.js";

const sheet = find(player, ".sheet", HTMLDialogElement);
const toast = find(document, "#toast", HTMLElement);
const tabs = /** @type {NodeListOf<HTMLElement>} */ (sheet.querySelectorAll("[data-tab]"));

/** @param {string} [name] */
function choose(name) {
  for (const tab of tabs) {
    const chosen = tab.dataset.tab === name;
    const panel = find(sheet, `[data-panel=${tab.dataset.tab}]`, HTMLElement);
    tab.ariaPressed = String(chosen);
    panel.hidden = !chosen;
    if (chosen) panel.dispatchEvent(new Event("shown"));
  }
  if (name === "queue") loadQueue();
}

const chosenTab = () => find(sheet, "[data-tab][aria-pressed=true]", HTMLElement);

actions.collapse = () => sheet.close();
actions.expand = () => {
  sheet.append(toast); // nothing outside a modal dialog is seen or read out
  sheet.showModal();
  choose(chosenTab().dataset.tab);
};
sheet.addEventListener("close", () => document.body.append(toast));
sheet.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (target === sheet || target.closest("a[href]")) sheet.close();
});
for (const tab of tabs) tab.addEventListener("click", () => choose(tab.dataset.tab));

on("track", (track) => {
  find(sheet, ".art", HTMLElement).replaceChildren(cover(track, track.large_cover_url));
  find(sheet, ".notes", HTMLElement).innerHTML = track.notes_html; // the site has sanitised it
  find(sheet, "a[data-shows=album]", HTMLAnchorElement).href = `/albums/${track.album_id}`;
  find(sheet, "[data-tab=chapters]", HTMLElement).hidden = track.chapters.length === 0;
  find(sheet, "[data-tab=transcript]", HTMLElement).hidden = !track.transcript_url;
  if (chosenTab().hidden) choose("cover");
});
