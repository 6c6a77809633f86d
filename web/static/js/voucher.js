import { api, newKey } from "./api.js";
import { find } from "./dom.js";
import { attempt, fieldsOf } from "./forms.js";
import { visit } from "./navigation.js";
import { clock, t } from "./text.js";

const day = 24 * 60 * 60;
const askEveryMs = 5000;

/**
 * Counts down to a sale's start and end, and claims the voucher. The time is the server's last word plus what has
 * passed since, so the device's own clock plays no part.
 * @param {HTMLFormElement} form
 * @param {AbortSignal} left
 */
export default function sale(form, left) {
  let voucher = JSON.parse(form.dataset.voucher ?? "");
  let lead = Date.parse(voucher.now) - performance.now(); // never too high, so the button never opens early
  const key = newKey();
  const [phase, timer] = [find(form, "[data-phase]", HTMLElement), find(form, "[role=timer]", HTMLElement)];

  function draw() {
    /** @param {string} time */
    const until = (time) => Math.ceil((Date.parse(time) - lead - performance.now()) / 1000);
    let { status } = voucher;
    if (status === "upcoming" && until(voucher.starts_at) <= 0) status = "on_sale";
    if (status === "on_sale" && until(voucher.ends_at) <= 0) status = "ended";
    const seconds = until(status === "upcoming" ? voucher.starts_at : voucher.ends_at);
    const counts = status === "upcoming" || (status === "on_sale" && seconds < 7 * day);
    const words = t(counts ? `voucher.counts.${status}` : `voucher.sale.${status}`);
    if (phase.textContent !== words) phase.textContent = words;
    const days = seconds < day ? "" : `${t("voucher.days", { Count: Math.floor(seconds / day) })} `;
    timer.textContent = counts ? days + clock(seconds % day) : "";
    form.querySelector("[type=submit]")?.toggleAttribute("disabled", status !== "on_sale");
  }

  async function ask() {
    if (document.hidden) return;
    voucher = await api(`GET /vouchers/${voucher.id}`, undefined, { signal: left }).catch(() => voucher);
    lead = Math.max(lead, Date.parse(voucher.now) - performance.now());
    const stock = form.querySelector("progress");
    if (!stock) return;
    [stock.max, stock.value] = [voucher.stock, voucher.remaining];
    find(form, "#left", HTMLElement).textContent = t("voucher.left", { Count: voucher.remaining });
  }

  form.addEventListener("submit", () => attempt(form, async () => {
    const order = await api(`POST /vouchers/${voucher.id}/claims`, fieldsOf(form), { headers: { "Idempotency-Key": key } }).finally(ask);
    await visit(`/me/orders/${order.id}${order.status === "awaiting_payment" ? "?pay=now" : ""}`);
  }));
  document.addEventListener("visibilitychange", ask, { signal: left }); // a device that slept has lost time
  const ticks = [setInterval(draw, 100), setInterval(ask, askEveryMs)];
  left.addEventListener("abort", () => ticks.forEach(clearInterval));
  draw();
  ask();
}
