import { find } from "./dom.js";
import { refresh } from "./navigation.js";
import { clock, money, t } from "./text.js";

const countdownFrom = 24 * 60 * 60 * 1000;

/**
 * Sums up the tickets that are chosen or, before the sale, counts down to it and then shows the page again.
 * @param {HTMLElement} card
 * @param {AbortSignal} left
 */
export default function tiers(card, left) {
  const form = find(card, "form", HTMLFormElement);
  const [total, button, timer] = [form.querySelector("output"), form.querySelector("button"), form.querySelector("[role=timer]")];
  const most = Number(card.dataset.most);
  function sum() {
    let [count, price] = [0, 0];
    for (const choice of form.querySelectorAll("select")) {
      count += Number(choice.value);
      price += Number(choice.value) * Number(choice.dataset.price);
    }
    if (total) total.value = count > most ? t("show.too_many", { Count: most }) : count ? money(price) : "";
    if (button) button.disabled = count === 0 || count > most;
  }
  form.addEventListener("change", sum);
  sum();
  if (!timer || document.querySelector("[data-module=waiting-room]")) return; // a crowd that waits is shown the page in turn

  const opens = Date.now() + Number(card.dataset.opensIn);
  const ticking = setInterval(() => {
    const wait = opens - Date.now();
    if (wait < countdownFrom) timer.textContent = clock(Math.max(0, Math.ceil(wait / 1000)));
    if (wait > 0) return;
    clearInterval(ticking);
    refresh();
  }, 250);
  left.addEventListener("abort", () => clearInterval(ticking));
}
