import { api } from "./api.js";
import { find } from "./dom.js";
import { refresh } from "./navigation.js";
import { poll } from "./poll.js";
import { clock, t } from "./text.js";

/**
 * Counts down a wait, and shows the page again once it is over. It asks seldom while the wait is long.
 * @param {HTMLElement} box
 * @param {AbortSignal} left
 */
export default function waitingRoom(box, left) {
  const [ahead, countdown] = [find(box, "[data-ahead]", HTMLElement), find(box, "[role=timer]", HTMLElement)];
  let due = 0;
  const tick = () => due && (countdown.textContent = clock(Math.max(0, Math.ceil((due - Date.now()) / 1000))));
  const ticking = setInterval(tick, 1000);
  left.addEventListener("abort", () => clearInterval(ticking));
  poll(left, 2, async () => {
    const turn = await api(`GET /shows/${box.dataset.show}/waiting-room/me`, undefined, { signal: left });
    if (turn.status !== "early" && turn.status !== "waiting") return refresh();
    box.dataset.status = turn.status;
    if (turn.status === "waiting") ahead.textContent = turn.ahead ? t("room.ahead", { Count: turn.ahead }) : t("room.next");
    due = Date.now() + turn.wait_seconds * 1000;
    tick();
    return Math.max(1, Math.min(turn.wait_seconds * 0.6, 20));
  }, { hidden: true });
}
