import { find, toast } from "./dom.js";
import { t } from "./text.js";

/**
 * Copies a feed's address or, where the browser has no clipboard, selects it.
 * @param {HTMLElement} box
 */
export default function feedAddress(box) {
  const address = find(box, "input", HTMLInputElement);
  find(box, "button", HTMLButtonElement).addEventListener("click", () => {
    address.select();
    navigator.clipboard?.writeText(address.value).then(() => toast(t("feeds.copied")), () => {});
  });
}
