// Marks the tracks on a page: the one that plays and, in an album's list, those that are new, begun or heard.
import { api } from "../api.js";
import { element, toast } from "../dom.js";
import { clock, t } from "../text.js";
import { user } from "./device.js";
import { audio, now, on } from "./engine.js";
import { iconButton } from "./parts.js";
import { sent, unsent } from "./places.js";
import { changeQueue } from "./queue.js";

const listed = () => [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("main .tracks [data-play]"))];

/**
 * @param {HTMLElement} button
 * @param {string} [words] none takes the mark off
 * @param {string} [tone]
 */
function mark(button, words, tone = "") {
  button.querySelector(".track-mark")?.remove();
  if (words) (button.querySelector(".title") ?? button).append(element("span", { className: `badge track-mark ${tone}` }, words));
}

function markPlaying() {
  for (const button of document.querySelectorAll("main [data-play]")) {
    const current = button.getAttribute("data-play") === now.track?.id;
    button.ariaCurrent = current ? "true" : null;
    button.classList.toggle("sounding", current && !audio.paused);
  }
}

async function markPlaces() {
  const buttons = listed().slice(0, 100);
  if (buttons.length === 0) return;
  await sent();
  const ids = buttons.map((button) => button.dataset.play ?? "");
  const saved = user() ? (await api(`GET /me/progress?track_ids=${ids}`).catch(() => ({ items: [] }))).items : [];
  const places = { ...Object.fromEntries(saved.map((/** @type {{track_id: string}} */ place) => [place.track_id, place])), ...unsent() };
  const fresh = document.querySelector("[data-new-tracks]")?.getAttribute("data-new-tracks") ?? "";
  buttons.forEach((button, i) => {
    const place = places[ids[i]];
    if (ids[i] === now.track?.id && !audio.paused) mark(button);
    else if (place?.finished) mark(button, t("track.heard"), "good");
    else if (place) mark(button, t("track.begun", { Time: clock(place.position_ms / 1000) }));
    else mark(button, fresh.includes(ids[i]) ? t("track.new") : "", "bad");
  });
}

function offerQueue() {
  for (const button of user() ? listed() : []) {
    const row = button.closest("li");
    if (!row || row.querySelector(".enqueue")) continue;
    const add = iconButton("plus", t("queue.add"), async () => (await changeQueue(`PUT /me/queue/${button.dataset.play}`)) && toast(t("queue.added")));
    add.classList.add("enqueue");
    add.disabled = "locked" in button.dataset;
    row.append(add);
  }
}

document.addEventListener("storyhall:page", () => {
  markPlaying();
  offerQueue();
  markPlaces();
});
on("track", markPlaying);
on("state", markPlaying);
for (const change of ["play", "pause"]) audio.addEventListener(change, markPlaces);
