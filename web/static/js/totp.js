import { api } from "./api.js";
import { element, find } from "./dom.js";
import { attempt, fieldsOf, reveal } from "./forms.js";

/**
 * Turns two-step verification on: shows a secret, takes the app's first code, and shows the recovery codes.
 * @param {HTMLFormElement} form
 */
export default function totp(form) {
  let secret = "";
  const offer = async () => {
    const made = await api("POST /me/totp-secrets");
    find(form, "code", HTMLElement).textContent = secret = made.secret;
    find(form, ".qr", HTMLAnchorElement).href = made.uri;
    find(form, ".qr img", HTMLImageElement).src = made.qr_code;
    find(form, ".offer", HTMLElement).remove();
    reveal(form, ".scan");
  };
  const turnOn = async () => {
    /** @type {{recovery_codes: string[]}} */
    const answer = await api("PUT /me/totp", { ...fieldsOf(form), secret });
    find(form, ".recovery-codes", HTMLElement).append(...answer.recovery_codes.map((code) => element("li", {}, code)));
    find(form, ".scan", HTMLElement).remove();
    reveal(form, ".recovery");
  };
  form.addEventListener("submit", () => attempt(form, secret ? turnOn : offer));
}
