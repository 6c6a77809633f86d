// Plays the track that a [data-play] names, and then the rest of the list that it is in.
import { api } from "./api.js";
import { find, toast } from "./dom.js";
import { clock, t } from "./text.js";

/** @typedef {{id: string, title: string, album: string, albumTitle: string}} Track */

const player = find(document, "#player", HTMLElement);
const audio = find(player, "audio", HTMLAudioElement);
const seek = find(player, ".seek", HTMLInputElement);
const toggle = find(player, "[data-action=toggle]", HTMLElement);

/** @type {Track[]} */
let queue = [];
let index = -1;

/** @param {number} at */
async function play(at) {
  const track = queue[at];
  if (!track) return;
  try {
    audio.src = (await api(`GET /tracks/${track.id}/playback`)).url;
  } catch (error) {
    return toast(/** @type {Error} */ (error).message);
  }
  index = at;
  player.hidden = false;
  find(player, ".now-playing", HTMLAnchorElement).href = `/albums/${track.album}`;
  find(player, ".now-playing strong", HTMLElement).textContent = track.title;
  find(player, ".now-playing small", HTMLElement).textContent = track.albumTitle;
  markCurrent();
  await audio.play().catch(() => {}); // the next track may interrupt it
}

function markCurrent() {
  for (const button of document.querySelectorAll(".tracks [data-play]")) {
    button.ariaCurrent = button.getAttribute("data-play") === queue[index]?.id ? "true" : null;
  }
}

/** @type {Record<string, () => unknown>} */
const actions = {
  toggle: () => (audio.paused ? audio.play() : audio.pause()),
  previous: () => play(index - 1),
  next: () => play(index + 1),
};

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  actions[target.closest("#player [data-action]")?.getAttribute("data-action") ?? ""]?.();
  const id = target.closest("[data-play]")?.getAttribute("data-play");
  const page = target.closest("[data-album]");
  if (!id || !(page instanceof HTMLElement)) return;
  const { album = "", albumTitle = "" } = page.dataset;
  queue = [...page.querySelectorAll("[data-track-title]")].map((button) => (
    { id: button.getAttribute("data-play") ?? "", title: button.getAttribute("data-track-title") ?? "", album, albumTitle }
  ));
  play(queue.findIndex((track) => track.id === id));
});
document.addEventListener("storyhall:page", markCurrent);

seek.addEventListener("input", () => (audio.currentTime = Number(seek.value)));
audio.addEventListener("ended", actions.next);
audio.addEventListener("timeupdate", () => {
  seek.max = String(audio.duration || 0);
  seek.value = String(audio.currentTime);
  seek.ariaValueText = find(player, ".elapsed", HTMLElement).textContent = `${clock(audio.currentTime)} / ${clock(audio.duration)}`;
});
for (const change of ["play", "pause"]) {
  audio.addEventListener(change, () => {
    player.classList.toggle("playing", !audio.paused);
    toggle.ariaLabel = t(audio.paused ? "player.play" : "player.pause");
  });
}
