import { api } from "./api.js";
import { find } from "./dom.js";
import { attempt } from "./forms.js";

/**
 * Makes a link that sets somebody's password, and shows it this once.
 * @param {HTMLFormElement} form
 */
export default function resetLink(form) {
  form.addEventListener("submit", (event) => event.submitter?.dataset.api || attempt(form, async () => {
    find(form, "code", HTMLElement).textContent = (await api(form.dataset.route ?? "")).url;
  }));
}
