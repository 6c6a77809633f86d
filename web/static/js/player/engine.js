// Loads a track into the one <audio>, at the listener's place, and reports how far they come.
import { api, Problem } from "../api.js";
import { find, toast } from "../dom.js";
import { t } from "../text.js";
import { keep, kept, user } from "./device.js";
import { latest, report, sent } from "./places.js";

/**
 * @typedef {{speed_percent: number, skip_intro_seconds: number, skip_outro_seconds: number}} Settings
 * @typedef {{url: string, preview: boolean, expires_at: string}} Link
 * @typedef {object} Track as GET /tracks/{id}/player gives it
 * @property {string} id
 * @property {string} title
 * @property {number} duration_ms
 * @property {string} album_id
 * @property {string} album_title
 * @property {string} author
 * @property {string} notes_html
 * @property {{start_ms: number, title: string}[]} chapters
 * @property {string} [cover_url]
 * @property {string} [large_cover_url]
 * @property {string} [transcript_url]
 * @property {string} [previous_id]
 * @property {string} [next_id]
 * @property {string[]} [offers]
 * @property {import("./places.js").Place} progress
 * @property {Settings} settings
 * @property {Record<string, boolean>} mine
 * @typedef {[Track, Link | null]} Loaded a locked track with no preview has no link
 * @typedef {"track" | "time" | "state" | "finish" | "locked"} Change
 */

const reportEveryMS = 15_000;
/** After a pause this long, the track is loaded afresh: its link may have expired, or another device gone on. */
const staleAfterMS = 30_000;

export const player = find(document, "#player", HTMLElement);
export const audio = find(player, "audio", HTMLAudioElement);

/** What is in the player. A track that was only restored has no link yet. */
export const now = { track: /** @type {Track | null} */ (null), link: /** @type {Link | null} */ (null), finished: false };

let start = 0; // the position until the audio has one
let begun = false; // whether any of this track has been heard
let wanted = false; // whether the listener wants sound, even if the audio has failed
let [reportedAt, pausedAt, renewedAt, turn] = [0, 0, 0, 0];
let ahead = /** @type {{id: string, at: number, loading: Promise<Loaded>} | null} */ (null);

const changes = new EventTarget();

/**
 * Calls listener after each change of a kind, with the track that it is about.
 * @param {Change} change
 * @param {(track: Track) => unknown} listener
 */
export const on = (change, listener) => changes.addEventListener(change, (event) => listener(/** @type {CustomEvent} */ (event).detail));

/** @param {Change} change */
export const tell = (change, track = now.track) => track && changes.dispatchEvent(new CustomEvent(change, { detail: track }));

/** @param {unknown} error */
export const complain = (error) => toast(/** @type {Error} */ (error).message);

/** @returns {number} in seconds */
export const position = () => (audio.readyState ? audio.currentTime : start);

/** @returns {number} in seconds; of the preview, if that is what plays */
export const length = () => (Number.isFinite(audio.duration) ? audio.duration : (now.track?.duration_ms ?? 0) / 1000);

/**
 * @param {string} id
 * @returns {Promise<Track>}
 */
async function describe(id) {
  await sent();
  const track = await api(`GET /tracks/${id}/player`);
  return { ...track, progress: latest(id, track.progress), settings: (!user() && kept(`album:${track.album_id}`)) || track.settings };
}

/**
 * @param {string} id
 * @returns {Promise<Loaded>}
 */
const load = (id) => Promise.all([describe(id), api(`GET /tracks/${id}/playback`).catch((error) => {
  if (error instanceof Problem && error.code === "purchase_required") return null;
  throw error;
})]);

/**
 * Loads a track before it is wanted, so that it starts with no gap, even on a locked phone. No id drops what was loaded.
 * @param {string} [id]
 */
export function prepare(id) {
  if (ahead?.id === id && isFresh(ahead?.at)) return;
  ahead = id ? { id, at: Date.now(), loading: load(id) } : null;
  ahead?.loading.catch(() => {}); // opening it tries again
}

const isFresh = (since = 0) => Date.now() - since < staleAfterMS;

/**
 * Returns the seconds to skip at each end. A preview, or a track that would have nothing left, skips none.
 * @param {Track} track
 * @returns {[number, number]}
 */
function skips({ settings: { skip_intro_seconds: intro, skip_outro_seconds: outro }, duration_ms }) {
  return now.link?.preview || intro + outro >= duration_ms / 1000 ? [0, 0] : [intro, outro];
}

/**
 * @param {Track} track
 * @param {Link | null} link
 */
function take(track, link) {
  Object.assign(now, { track, link, finished: false });
  const { position_ms, finished } = track.progress;
  start = finished || link?.preview || position_ms === 0 ? skips(track)[0] : position_ms / 1000;
  begun = false;
  keep("track", track.id);
  if (link) audio.src = link.url;
  audio.defaultPlaybackRate = audio.playbackRate = track.settings.speed_percent / 100;
  tell("track");
  tell("time");
}

const sound = () => audio.play().catch(() => tell("state")); // the next track may interrupt it, or the browser want a tap

/**
 * Plays a track from the listener's place in it.
 * @param {string} id
 * @returns {Promise<boolean>} whether it could be loaded
 */
export async function open(id) {
  const mine = ++turn;
  if (!now.link) audio.load(); // Safari lets only an element that a tap has touched play later
  const loading = ahead?.id === id && isFresh(ahead.at) ? ahead.loading.catch(() => load(id)) : load(id);
  ahead = null;
  try {
    const [track, link] = await loading;
    if (mine !== turn) return true;
    if (!link) {
      tell("locked", track);
      return true;
    }
    if (!audio.paused) note({});
    take(track, link);
    sound();
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

/** Shows the track that this device last played, ready to go on. */
export async function restore() {
  const id = kept("track");
  const track = id && (await describe(id).catch(() => null));
  if (track && turn === 0) take(track, null);
}

export async function play() {
  if (!now.track) return;
  const usable = now.link && !now.finished && !audio.error;
  const valid = Date.parse(now.link?.expires_at ?? "") > Date.now();
  // Where the site can't be reached, what is already loaded still plays.
  if (((usable && valid && isFresh(pausedAt)) || !(await open(now.track.id))) && usable) sound();
}

export const toggle = () => (audio.paused ? play() : audio.pause());

/** @param {number} seconds */
export function seek(seconds) {
  if (!now.track) return;
  start = Math.max(0, Math.min(seconds, length()));
  now.finished = false;
  if (audio.readyState) audio.currentTime = start;
  if (audio.paused && !now.link?.preview) report(now.track.id, start, {});
  tell("time");
}

/** @param {{finished?: boolean, paused?: boolean}} how */
function note(how) {
  if (!now.track || !begun || now.finished || now.link?.preview) return;
  reportedAt = Date.now();
  report(now.track.id, position(), how);
}

/** Stops at the end of a track that nothing follows. */
export function rest() {
  audio.pause();
  if (now.track && !now.link?.preview) report(now.track.id, position(), { finished: true, paused: true });
}

function finish() {
  if (now.finished) return;
  note({ finished: true });
  now.finished = true;
  tell("finish");
}

/** Gets a new link after the audio has failed, as it does when the old one has expired, and goes on from the same place. */
async function renew() {
  const { track } = now;
  if (!track || !now.link) return;
  const mine = turn;
  start = audio.currentTime || start;
  try {
    if (isFresh(renewedAt)) throw new Error(t("player.failed"));
    renewedAt = Date.now();
    const link = await api(`GET /tracks/${track.id}/playback`);
    if (mine !== turn) return;
    audio.src = (now.link = link).url;
    if (wanted) sound();
  } catch (error) {
    audio.pause();
    complain(error);
  }
}

audio.addEventListener("loadedmetadata", () => start > 0 && (audio.currentTime = start));
audio.addEventListener("playing", () => {
  begun = true;
  note({});
});
audio.addEventListener("pause", () => {
  pausedAt = Date.now();
  if (!audio.error) wanted = false;
  if (!audio.ended) note({ paused: true });
});
audio.addEventListener("timeupdate", () => {
  if (!now.track || !audio.readyState) return;
  tell("time");
  if (audio.paused || audio.seeking) return;
  const outro = skips(now.track)[1];
  if (outro && position() >= length() - outro) finish();
  else if (Date.now() - reportedAt >= reportEveryMS) note({});
});
audio.addEventListener("play", () => (wanted = true));
audio.addEventListener("ended", finish);
audio.addEventListener("error", renew);
for (const change of ["play", "playing", "pause", "waiting", "emptied", "ratechange", "seeked"]) audio.addEventListener(change, () => tell("state"));
addEventListener("pagehide", () => audio.paused || note({ paused: true }));
