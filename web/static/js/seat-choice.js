import { api } from "./api.js";
import { element, find } from "./dom.js";
import { refresh } from "./navigation.js";
import { poll } from "./poll.js";
import { Hall, seatSet } from "./seats/hall.js";
import { SeatMap } from "./seats/map.js";
import { tiersOf, tierWords } from "./seats/tiers.js";
import { money, t } from "./text.js";

/** @typedef {import("./seats/hall.js").Seat} Seat */

/**
 * Lets a buyer choose seats on a map that stays current. The choice outlasts a visit to the checkout or the login.
 * @param {HTMLElement} box
 * @param {AbortSignal} left
 */
export default function seatChoice(box, left) {
  const path = `/shows/${box.dataset.show}`;
  const notice = find(box, ".notice", HTMLElement);
  const most = Number(box.dataset.most);
  /** @param {string} words */
  function tell(words) {
    [notice.textContent, notice.hidden] = [words, !words];
  }

  /**
   * @param {import("./seats/hall.js").Plan} plan
   * @returns {(taken: string) => void} shows which seats are taken
   */
  function start(plan) {
    const hall = new Hall(plan);
    const tiers = tiersOf(hall, box);
    const kept = JSON.parse(sessionStorage.getItem(path) ?? "[]");
    const chosen = new Set(hall.seats.filter((seat) => kept.includes(seat.id)));
    let [isTaken, known] = [seatSet(), false];
    const state = (/** @type {Seat} */ seat) => (isTaken(seat) ? "taken" : chosen.has(seat) ? "chosen" : "free");
    const words = { taken: t("seats.taken"), chosen: t("seats.chosen"), free: t("seats.free") };
    const describe = (/** @type {Seat} */ seat) => tierWords(tiers[seat.category]) + (tiers[seat.category] ? ` · ${words[state(seat)]}` : "");
    const map = new SeatMap(find(box, ".seatmap", HTMLElement), hall, { state, describe, pick, legend: tiers.map((tier) => tier && tierWords(tier)) }, left);

    /** @param {Seat} seat */
    function pick(seat) {
      tell("");
      if (chosen.delete(seat) || isTaken(seat)) return sum();
      if (chosen.size < most) chosen.add(seat);
      else tell(t("show.too_many", { Count: most }));
      sum();
    }
    function sum() {
      const seats = [...chosen];
      sessionStorage.setItem(path, JSON.stringify(seats.map((seat) => seat.id)));
      find(box, ".chosen-seats", HTMLElement).replaceChildren(...seats.map((seat) => element("li", {},
        element("input", { type: "hidden", name: "seat", value: seat.id }),
        element("button", { type: "button", className: "chip", ariaLabel: t("seats.drop", { Seat: hall.label(seat) }), onclick: () => pick(seat) }, `${hall.label(seat)} ×`))));
      find(box, "output", HTMLOutputElement).value = seats.length ? money(seats.reduce((total, seat) => total + (tiers[seat.category]?.price ?? 0), 0)) : "";
      find(box, "[type=submit]", HTMLButtonElement).disabled = seats.length === 0;
      map.update();
    }
    return (taken) => {
      isTaken = seatSet(taken);
      const lost = [...chosen].filter(isTaken);
      for (const seat of lost) chosen.delete(seat);
      if (known && lost.length) tell(t("seats.lost", { Seats: lost.map((seat) => hall.label(seat)).join("; ") }));
      if (!known || lost.length) sum();
      else map.update();
      known = true;
    };
  }

  /** @type {ReturnType<typeof start> | undefined} */
  let show;
  let [planID, failed] = ["", false];
  poll(left, 2, async () => {
    try {
      const plan = show ? undefined : await api(`GET ${path}/plan`, undefined, { signal: left });
      const { taken, plan_id } = await api(`GET ${path}/availability`, undefined, { signal: left });
      if (plan) [show, planID] = [start(plan), plan.id];
      if (plan_id !== planID) return await refresh();
      if (failed) tell("");
      failed = false;
      return show?.(taken);
    } catch (error) {
      failed = true;
      tell(/** @type {Error} */ (error).message);
      throw error;
    }
  });
}
