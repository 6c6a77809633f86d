import { api } from "./api.js";
import { find, toast } from "./dom.js";
import { attempt, fieldsOf } from "./forms.js";
import { refresh, visit } from "./navigation.js";
import { t, toMinorUnits } from "./text.js";

/**
 * @param {Element} row
 * @param {string} name
 * @returns {HTMLInputElement | null}
 */
const part = (row, name) => row.querySelector(`[data-tier=${name}]`);

/**
 * @param {Element} row
 * @returns {Record<string, unknown>}
 */
function tierOf(row) {
  const [name, price = "", category, capacity] = ["name", "price", "category", "capacity"].map((field) => part(row, field)?.value);
  return { name, price: toMinorUnits(price), ...(category ? { category } : { capacity: Number(capacity) }) };
}

/**
 * Sends a show's form to its data-route, with its rows as tiers and its performers as a list. With data-then, it goes
 * on to that path and the new id.
 * @param {HTMLFormElement} form
 */
export default function showForm(form) {
  const rows = () => [...form.querySelectorAll(".tier-row")];
  function tidy() {
    for (const row of rows()) find(row, "[data-tier=capacity]", HTMLInputElement).disabled = Boolean(part(row, "category")?.value);
  }
  form.addEventListener("change", tidy);
  form.addEventListener("click", ({ target }) => {
    const button = /** @type {Element} */ (target).closest("button");
    if (button?.matches("[data-remove]") && rows().length > 1) button.closest(".tier-row")?.remove();
    if (!button?.matches("[data-add]")) return;
    find(form, ".tier-rows", HTMLElement).append(find(form, "template", HTMLTemplateElement).content.cloneNode(true));
    part(rows()[rows().length - 1], "name")?.focus();
  });
  form.addEventListener("submit", () => attempt(form, async () => {
    const body = fieldsOf(form);
    body.performers &&= body.performers.split("\n");
    if (rows().length) body.tiers = rows().map(tierOf);
    const { id } = await api(form.dataset.route ?? "", body);
    if (form.dataset.then) return visit(form.dataset.then + id);
    toast(t("show.saved"));
    return refresh();
  }));
  tidy();
}
