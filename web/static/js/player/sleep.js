// The sleep timer: it fades out and pauses after some minutes, or at the end of the chapter or the track.
import { find } from "../dom.js";
import { clock, t } from "../text.js";
import { audio, now, on, player, position } from "./engine.js";
import { show } from "./parts.js";

const fadeSeconds = 8;
const choice = find(player, "[name=sleep]", HTMLSelectElement);

let deadline = Infinity; // by the clock
let chapterEnd = Infinity; // in the track, in seconds
let ticker = 0;

function set() {
  const minutes = Number(choice.value);
  deadline = minutes ? Date.now() + minutes * 60_000 : Infinity;
  findChapterEnd();
  clearInterval(ticker);
  if (minutes) ticker = setInterval(check, 1000);
  check();
}

function findChapterEnd() {
  const after = choice.value === "chapter" ? now.track?.chapters.find((chapter) => chapter.start_ms / 1000 > position()) : undefined;
  chapterEnd = (after?.start_ms ?? Infinity) / 1000;
}

function cancel() {
  choice.value = "";
  set();
}

function check() {
  const left = (deadline - Date.now()) / 1000;
  if (left <= 0 || (!audio.seeking && position() >= chapterEnd)) {
    audio.pause();
    return cancel();
  }
  audio.volume = Math.min(1, left / fadeSeconds);
  player.classList.toggle("sleepy", choice.value !== "");
  show("sleep", Number.isFinite(left) ? clock(Math.ceil(left)) : choice.value ? choice.selectedOptions[0].text : t("player.sleep"));
}

/** @returns {boolean} whether the timer ends with the track that has just finished, which spends it */
export function endsWithTrack() {
  const ends = choice.value === "track" || choice.value === "chapter";
  if (ends) cancel();
  return ends;
}

choice.addEventListener("change", set);
audio.addEventListener("seeking", findChapterEnd);
on("time", () => audio.paused || check());
on("track", (track) => {
  find(choice, "[value=chapter]", HTMLOptionElement).disabled = track.chapters.length === 0;
  findChapterEnd();
});
