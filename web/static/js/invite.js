import { api } from "./api.js";
import { find } from "./dom.js";
import { attempt } from "./forms.js";

/**
 * Makes an invitation to edit an album, and shows its link to copy.
 * @param {HTMLFormElement} form
 */
export default function invite(form) {
  form.addEventListener("submit", () => attempt(form, async () => {
    const { token } = await api(`POST /albums/${form.dataset.invite}/invitations`);
    const link = find(form, "input", HTMLInputElement);
    link.value = `${location.origin}/studio/join?token=${token}`;
    find(form, "label", HTMLElement).hidden = false;
    link.select();
  }));
}
