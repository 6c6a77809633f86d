import { api } from "./api.js";
import { find } from "./dom.js";
import { attempt } from "./forms.js";
import { refresh } from "./navigation.js";

/**
 * Uploads the picture that is chosen.
 * @param {HTMLFormElement} form
 */
export default function avatar(form) {
  const input = find(form, "[type=file]", HTMLInputElement);
  input.addEventListener("change", () => input.files?.length && attempt(form, async () => {
    await api("PUT /me/avatar", input.files?.[0]);
    await refresh();
  }));
}
