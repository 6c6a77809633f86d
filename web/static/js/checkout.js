import { api, newKey } from "./api.js";
import { element, find } from "./dom.js";
import { attempt, fieldsOf } from "./forms.js";
import { visit } from "./navigation.js";
import { money, t } from "./text.js";

/**
 * Asks for a quote for what the address names, shows it, and places the order.
 * @param {HTMLFormElement} form
 */
export default function checkout(form) {
  const lines = find(form, ".lines", HTMLElement);
  const line = (/** @type {string} */ label, /** @type {number} */ amount) =>
    lines.append(element("dt", {}, label), element("dd", {}, money(amount)));

  attempt(form, async () => {
    const quote = await api("POST /quotes", Object.fromEntries(new URLSearchParams(location.search)));
    for (const { title, price } of quote.lines) line(title, price);
    if (quote.discount) line(t("checkout.discount"), -quote.discount);
    line(t("checkout.total"), quote.total);
    lines.ariaBusy = "false";
    find(form, "button", HTMLButtonElement).disabled = false;

    const headers = { "Idempotency-Key": newKey() };
    form.addEventListener("submit", () => attempt(form, async () => {
      const order = await api("POST /orders", { ...fieldsOf(form), quote: quote.quote }, { headers });
      await visit(`/me/orders/${order.id}`);
    }));
  });
}
