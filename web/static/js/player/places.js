// The listener's places in tracks. Each stays on the device until the site has it; a stranger's stay for good.
import { api } from "../api.js";
import { keep, kept, user } from "./device.js";

/** @typedef {{position_ms: number, listened_at: string | null, finished: boolean}} Place */

const mostKept = 200;
const passing = ["unreachable", "busy", "unavailable", "internal", "rate_limited", "unauthenticated"];

/** @returns {Record<string, Place>} by track */
export const unsent = () => kept("places") ?? {};

/** Reports go one after another, so that they arrive in order. */
let sending = Promise.resolve();

/** @returns {Promise<void>} settles when no report is on its way */
export const sent = () => sending;

/**
 * Notes where the listener is in a track.
 * @param {string} track
 * @param {number} seconds
 * @param {{finished?: boolean, paused?: boolean}} how
 */
export function report(track, seconds, { finished = false, paused = false }) {
  const place = { position_ms: Math.round(seconds * 1000), listened_at: new Date().toISOString(), finished };
  const others = Object.entries(unsent()).filter(([id]) => id !== track);
  keep("places", Object.fromEntries([...others.slice(-mostKept), [track, place]]));
  if (!user()) return;
  // A report that goes at once leaves the time to the site, whose clock all the listener's devices share.
  const late = () => Date.now() - Date.parse(place.listened_at) > 5000;
  const go = () => send(track, place, { paused, listened_at: late() ? place.listened_at : undefined });
  sending = document.hidden && paused ? go() : sending.then(go); // a page that is closing can't wait
}

/**
 * @param {string} track
 * @param {Place} place
 * @param {object} [more]
 */
async function send(track, place, more) {
  try {
    await api(`PUT /me/progress/${track}`, { ...place, ...more }, { keepalive: true, signal: AbortSignal.timeout(10_000) });
  } catch (error) {
    const { code } = /** @type {{code: unknown}} */ (error);
    if (typeof code !== "string" || passing.includes(code)) return;
  }
  const { [track]: latest, ...others } = unsent();
  if (latest?.listened_at === place.listened_at) keep("places", others);
}

/**
 * Returns the later of the site's place in a track and this device's.
 * @param {string} track
 * @param {Place} saved
 * @returns {Place}
 */
export function latest(track, saved) {
  const here = unsent()[track];
  return here && !(Date.parse(saved.listened_at ?? "") > Date.parse(here.listened_at ?? "")) ? here : saved;
}

function sendBacklog() {
  if (!user()) return;
  for (const [track, place] of Object.entries(unsent())) sending = sending.then(() => send(track, place));
}

addEventListener("online", sendBacklog);
sendBacklog();
