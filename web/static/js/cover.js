import { api } from "./api.js";
import { find } from "./dom.js";
import { attempt } from "./forms.js";
import { refresh } from "./navigation.js";

/**
 * Sends an image as soon as it is chosen, and shows it without losing what is typed in the page's other forms.
 * @param {HTMLFormElement} form
 */
export default function cover(form) {
  const chooser = find(form, "[type=file]", HTMLInputElement);
  chooser.addEventListener("change", () => attempt(form, async () => {
    if (!chooser.files?.length) return;
    await api(form.dataset.route ?? "", chooser.files[0]);
    const typed = controls();
    await refresh();
    for (const [i, control] of controls().entries()) {
      if (control.name !== typed[i]?.name) continue;
      if (control.type === "checkbox") control.checked = typed[i].checked;
      else control.value = typed[i].value;
      control.dispatchEvent(new Event("change"));
    }
  }));
}

/** @returns {HTMLInputElement[]} */
const controls = () => /** @type {HTMLInputElement[]} */ (
  [...document.querySelectorAll("main [name]:not([type=file], [type=hidden])")]
);
