import { api } from "./api.js";
import { find } from "./dom.js";
import { attempt } from "./forms.js";
import { poll } from "./poll.js";
import { Hall, seatSet } from "./seats/hall.js";
import { SeatMap } from "./seats/map.js";
import { tiersOf, tierWords } from "./seats/tiers.js";
import { t } from "./text.js";

/** @typedef {import("./seats/hall.js").Seat} Seat */

const seatsPerRequest = 500;

/**
 * Lets an organiser watch a plan fill, and block and unblock its seats.
 * @param {HTMLFormElement} form
 * @param {AbortSignal} left
 */
export default function seatBlocks(form, left) {
  const path = `/shows/${form.dataset.show}`;
  /** @type {Set<Seat>} */
  const chosen = new Set();
  let [isBlocked, isSold] = [seatSet(), seatSet()];
  /** @type {SeatMap | undefined} */
  let map;
  const state = (/** @type {Seat} */ seat) => (isSold(seat) ? "taken" : chosen.has(seat) ? "chosen" : isBlocked(seat) ? "blocked" : "free");

  /** @param {Seat[]} seats to choose or, if all of them are chosen, to let go */
  function pickRow(seats) {
    const all = seats.every((seat) => chosen.has(seat) || isSold(seat));
    for (const seat of seats) chosen[all ? "delete" : "add"](seat);
    sum();
  }
  function sum() {
    for (const seat of chosen) if (isSold(seat)) chosen.delete(seat);
    find(form, "output", HTMLOutputElement).value = chosen.size ? t("plan.chosen", { Count: chosen.size }) : "";
    find(form, "[value=block]", HTMLButtonElement).disabled = [...chosen].every(isBlocked);
    find(form, "[value=unblock]", HTMLButtonElement).disabled = ![...chosen].some(isBlocked);
    map?.update();
  }
  async function look() {
    const { blocked, sold } = await api(`GET ${path}/blocked`, undefined, { signal: left });
    [isBlocked, isSold] = [seatSet(blocked), seatSet(sold)];
    sum();
  }

  form.addEventListener("submit", ({ submitter }) => attempt(form, async () => {
    const ids = [...chosen].map((seat) => seat.id);
    while (ids.length) await api(`POST ${path}/${submitter?.getAttribute("value")}`, { seat_ids: ids.splice(0, seatsPerRequest) });
    chosen.clear();
    await look();
  }));
  attempt(form, async () => {
    const hall = new Hall(await api(`GET ${path}/plan`));
    const tiers = tiersOf(hall, form);
    const legend = hall.plan.categories.map(({ name }, i) => `${name} → ${tierWords(tiers[i])}`);
    const describe = (/** @type {Seat} */ seat) => [legend[seat.category], isSold(seat) && t("seats.sold"), isBlocked(seat) && t("seats.blocked"), chosen.has(seat) && t("seats.chosen")].filter(Boolean).join(" · ");
    if (left.aborted) return;
    map = new SeatMap(find(form, ".seatmap", HTMLElement), hall, { state, describe, legend, pickRow, pick: (seat) => pickRow([seat]) }, left);
    poll(left, 3, look);
  });
}
