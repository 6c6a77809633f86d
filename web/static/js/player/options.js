// What the listener sets in the player: the album's speed and skips, and their marks on the track.
import { api } from "../api.js";
import { find } from "../dom.js";
import { clock } from "../text.js";
import { keep, user } from "./device.js";
import { audio, complain, now, on, player, prepare } from "./engine.js";
import { show } from "./parts.js";

const controls = {
  speed_percent: find(player, "[name=speed_percent]", HTMLSelectElement),
  skip_intro_seconds: find(player, "[name=skip_intro_seconds]", HTMLInputElement),
  skip_outro_seconds: find(player, "[name=skip_outro_seconds]", HTMLInputElement),
};
const names = /** @type {(keyof typeof controls)[]} */ (Object.keys(controls));
const marks = /** @type {NodeListOf<HTMLElement>} */ (player.querySelectorAll("[data-mark]"));

for (const name of names) {
  controls[name].addEventListener("input", () => name !== "speed_percent" && show(name, clock(Number(controls[name].value))));
  controls[name].addEventListener("change", () => {
    if (!now.track) return;
    const { settings, album_id } = now.track;
    settings[name] = Number(controls[name].value);
    audio.defaultPlaybackRate = audio.playbackRate = settings.speed_percent / 100;
    showOptions(now.track);
    if (!user()) keep(`album:${album_id}`, settings);
    const saving = user() ? api(`PUT /albums/${album_id}/player-settings`, settings) : Promise.resolve();
    saving.then(() => prepare(), complain); // a track that was loaded ahead has the old settings
  });
}

for (const button of marks) {
  button.addEventListener("click", async () => {
    const [{ track }, mark] = [now, button.dataset.mark ?? ""];
    if (!track) return;
    const wanted = !track.mine[mark];
    await api(`${wanted ? "PUT" : "DELETE"} /tracks/${track.id}/${mark}`).then(() => (track.mine[mark] = wanted), complain);
    if (now.track === track) showOptions(track);
  });
}

/** @param {import("./engine.js").Track} track */
function showOptions({ settings, mine }) {
  for (const name of names) {
    controls[name].value = String(settings[name]);
    show(name, name === "speed_percent" ? `${settings[name] / 100}×` : clock(settings[name]));
  }
  for (const button of marks) button.ariaPressed = String(mine[button.dataset.mark ?? ""]);
}

on("track", showOptions);
