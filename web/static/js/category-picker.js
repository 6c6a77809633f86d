import { find } from "./dom.js";

/**
 * Offers the tags of the chosen category's top category, and no others.
 * @param {HTMLElement} picker
 */
export default function categoryPicker(picker) {
  const select = find(picker, "select", HTMLSelectElement);
  const offer = () => {
    for (const tags of picker.querySelectorAll("fieldset")) {
      tags.disabled = tags.hidden = tags.dataset.top !== select.selectedOptions[0].dataset.top;
    }
  };
  select.addEventListener("change", offer);
  offer();
}
