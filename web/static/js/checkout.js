import { api, newKey, Problem } from "./api.js";
import { element, find } from "./dom.js";
import { attempt, fieldsOf } from "./forms.js";
import { visit } from "./navigation.js";
import { money, t, toMinorUnits } from "./text.js";

const mostLines = 12;

/**
 * Returns the wish that the address names: as parameters, or as JSON in the parameter "wish".
 * @param {string | undefined} track where a bundle starts
 * @returns {Record<string, unknown>}
 */
function wishOf(track) {
  const { wish = "{}", whole, ...named } = Object.fromEntries(new URLSearchParams(location.search));
  const all = { ...named, ...JSON.parse(wish), of: undefined, from: undefined, track_id: track || undefined };
  for (const name of ["count", "amount", "quantity"]) all[name] &&= Number(all[name]);
  return whole ? { ...all, amount: toMinorUnits(whole) } : all;
}

/**
 * Names a line of a quote. A top-up and a seat are named in the page's language.
 * @param {unknown} kind
 * @param {string} title
 * @returns {string}
 */
function bought(kind, title) {
  if (kind === "topup") return t("checkout.topup");
  const [, tier = "", zone, row, usual, seat] = /^(?:(.* · )|(.*), )?Row (.+?), (Seat )?(.+)$/.exec(title) ?? [];
  if (kind !== "tickets" || !row) return title;
  return tier + [zone, t("seats.row", { Name: row }), usual ? t("seats.seat", { Number: seat }) : seat].filter(Boolean).join(t("seats.comma"));
}

/**
 * Returns the rows that show a quote.
 * @param {any} quote
 * @param {unknown} kind
 * @returns {[string, number][]}
 */
function rowsOf({ title, lines, discounts = [], discount, total }, kind) {
  /** @type {[string, number][]} */
  const rows = lines.length > mostLines
    ? [[`${title} × ${lines.length}`, total + discount]]
    : lines.map((/** @type {any} */ line) => [bought(kind, line.title), line.price]);
  for (const d of discounts) rows.push([`${t(`discount.${d.kind}`)} ${d.title ?? ""}`, -d.amount]);
  return [...rows, [t("checkout.total"), total]];
}

/**
 * Asks for a quote, shows it, and places the order.
 * @param {HTMLFormElement} form
 */
export default function checkout(form) {
  const lines = find(form, ".lines", HTMLElement);
  const coupon = find(form, "[name=coupon]", HTMLInputElement);
  const ways = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name=pay_with]")]);
  const balance = Number(find(form, "[data-balance]", HTMLElement).dataset.balance);
  const wish = wishOf(form.dataset.track);
  /** @type {any} */
  let quote;
  let [key, applied] = ["", ""];

  async function ask() {
    quote = await api("POST /quotes", { ...wish, coupon: coupon.value || undefined });
    [key, applied] = [newKey(), coupon.value];
    lines.replaceChildren(...rowsOf(quote, wish.kind).flatMap(([label, amount]) => [element("dt", {}, label), element("dd", {}, money(amount))]));
    lines.ariaBusy = "false";
    find(form, ".coupon", HTMLElement).hidden = !quote.takes_coupons;
    const open = ways.filter((way) => !(/** @type {HTMLElement} */ (way.parentElement).hidden = !quote.pay_with.includes(way.value)));
    if (open.length === 0) throw new Error(t("checkout.no_way"));
    if (!open.some((way) => way.checked)) (open.find((way) => way.value !== "wallet" || balance >= quote.total) ?? open[0]).checked = true;
    find(form, "[type=submit]", HTMLButtonElement).disabled = false;
  }

  /** @returns {Promise<void>} */
  async function pay() {
    if (coupon.value !== applied) return ask(); // nobody pays a total that they have not seen
    try {
      const body = { pay_with: fieldsOf(form).pay_with, quote: quote.quote };
      const order = await api("POST /orders", body, { headers: { "Idempotency-Key": key } });
      await visit(`/me/orders/${order.id}${order.status === "awaiting_payment" ? "?pay=now" : ""}`);
    } catch (error) {
      const code = error instanceof Problem && error.code;
      if (code === "no_adjacent_seats" && confirm(t("checkout.sit_apart"))) {
        wish.split = true;
        const { total } = quote;
        await ask();
        if (quote.total === total) return pay();
      } else if (code === "quote_expired") {
        await ask();
      } else {
        throw error;
      }
      throw new Error(t("checkout.renewed"), { cause: error });
    }
  }

  find(form, ".coupon button", HTMLButtonElement).addEventListener("click", () => attempt(form, ask));
  form.addEventListener("submit", () => attempt(form, pay));
  attempt(form, ask);
}
