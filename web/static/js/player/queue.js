// The listener's queue, which the site keeps for all their devices.
import { api } from "../api.js";
import { element, find } from "../dom.js";
import { clock, t } from "../text.js";
import { user } from "./device.js";
import { complain, now, on, player, tell } from "./engine.js";
import { iconButton } from "./parts.js";
import { sent } from "./places.js";

/** @typedef {{id: string, title: string, duration_ms: number, locked: boolean, album: {title: string}}} Queued */

const list = find(player, ".queue", HTMLElement);

/** @type {Queued[]} */
let queue = [];

const waiting = () => queue.filter((track) => track.id !== now.track?.id);

/** @returns {string | undefined} the first track in the queue that the listener may hear */
export const firstQueued = () => waiting().find((track) => !track.locked)?.id;

export async function loadQueue() {
  if (!user()) return;
  await sent();
  queue = (await api("GET /me/queue").catch(() => ({ items: queue }))).items;
  list.replaceChildren(...waiting().map(row));
  tell("state");
}

/**
 * Sends a change of the queue.
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<boolean>} whether it was made
 */
export async function changeQueue(route, body) {
  const made = await api(route, body).then(() => true, (error) => (complain(error), false));
  await loadQueue();
  return made;
}

/**
 * @param {Queued} track
 * @param {number} index
 * @param {Queued[]} all
 * @returns {HTMLElement}
 */
function row({ id, title, album, duration_ms }, index, all) {
  const play = element("button", { className: "grow" }, element("strong", {}, title), element("small", {}, `${album.title} · ${clock(duration_ms / 1000)}`));
  play.dataset.play = id;
  const up = iconButton("up", t("queue.up"), () => changeQueue(`PUT /me/queue/${id}`, { before: all[index - 1].id }));
  up.disabled = index === 0;
  return element("li", {}, play, up, iconButton("close", t("queue.remove"), () => changeQueue(`DELETE /me/queue/${id}`)));
}

on("track", loadQueue);
document.addEventListener("storyhall:page", () => now.track && queue.length > 0 && loadQueue()); // a page may have changed it
