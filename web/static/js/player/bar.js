// The controls that the bar and the sheet both have: what is playing, where it is, and the buttons.
import { find } from "../dom.js";
import { clock, t } from "../text.js";
import { audio, length, now, on, player, position, seek, tell, toggle } from "./engine.js";
import { following, next, previous } from "./onward.js";
import { cover, show } from "./parts.js";

const sliders = /** @type {NodeListOf<HTMLInputElement>} */ (player.querySelectorAll(".seek"));
let dragged = /** @type {number | null} */ (null);

/** @type {Record<string, () => unknown>} */
export const actions = { toggle, previous, next, back: () => seek(position() - 15), forward: () => seek(position() + 30) };

function showTime() {
  const at = dragged ?? position();
  for (const slider of sliders) {
    slider.max = String(Math.ceil(length()));
    slider.value = String(at);
    slider.ariaValueText = `${clock(at)} / ${clock(length())}`;
    slider.style.setProperty("--heard", `${(100 * at) / (length() || 1)}%`);
  }
  show("elapsed", clock(at));
  show("left", `−${clock(Math.max(0, length() - at) / audio.playbackRate)}`);
}

on("time", showTime);
on("track", (track) => {
  player.hidden = false;
  player.classList.toggle("previewing", Boolean(now.link?.preview));
  show("title", track.title);
  show("album", track.album_title);
  find(player, ".now-playing .art", HTMLElement).replaceChildren(cover(track, track.cover_url));
  tell("state");
});
on("state", () => {
  player.classList.toggle("playing", !audio.paused);
  player.classList.toggle("waiting", !audio.paused && audio.readyState < audio.HAVE_FUTURE_DATA);
  for (const button of player.querySelectorAll("[data-action=toggle]")) button.ariaLabel = t(audio.paused ? "player.play" : "player.pause");
  for (const button of player.querySelectorAll("[data-action=next]")) button.toggleAttribute("disabled", !following());
});

player.addEventListener("click", (event) => {
  actions[/** @type {Element} */ (event.target).closest("[data-action]")?.getAttribute("data-action") ?? ""]?.();
});
for (const slider of sliders) {
  slider.addEventListener("input", () => {
    dragged = Number(slider.value);
    showTime();
  });
  slider.addEventListener("change", () => {
    dragged = null;
    seek(Number(slider.value));
  });
}
