import { api } from "./api.js";
import { find, toast } from "./dom.js";
import { attempt } from "./forms.js";

/**
 * Edits the table of rate limits, and saves it whole.
 * @param {HTMLFormElement} form
 */
export default function limits(form) {
  const rows = find(form, "tbody", HTMLTableSectionElement);
  form.addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    if (button?.dataset.add) {
      rows.append(find(form, button.dataset.add, HTMLTemplateElement).content.cloneNode(true));
      find(rows, "tr:last-child input", HTMLInputElement).focus();
    } else if (button?.matches("[data-remove]")) {
      button.closest("tr")?.remove();
    }
  });
  form.addEventListener("submit", () => attempt(form, async () => {
    await api("PUT /admin/rate-limits", { limits: [...rows.rows].map(limitOf) });
    toast(form.dataset.done ?? "");
  }));
}

/**
 * @param {HTMLTableRowElement} row
 * @returns {object}
 */
function limitOf(row) {
  const input = (/** @type {string} */ name) => find(row, `[name=${name}]`, HTMLInputElement);
  return {
    on: input("on").value.trim(),
    by: find(row, "select", HTMLSelectElement).value,
    count: input("count").valueAsNumber,
    seconds: input("seconds").valueAsNumber,
    captcha: input("captcha").checked,
  };
}
