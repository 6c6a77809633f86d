import { api, Problem } from "./api.js";
import { find } from "./dom.js";
import { attempt, fieldsOf, reveal } from "./forms.js";
import { visit } from "./navigation.js";
import { journey } from "./trip.js";

const routes = { login: "POST /sessions", link: "POST /me/ways", openid: "POST /me/openid" };

/**
 * Logs in, and asks for the second factor if the site does. Back from a provider, it finishes what the trip was for.
 * @param {HTMLFormElement} form
 */
export default function logIn(form) {
  const returning = "returning" in form.dataset;
  const { purpose, then } = returning ? journey() : { purpose: /** @type {const} */ ("login"), then: form.dataset.then ?? "/" };
  const send = () => attempt(form, async () => {
    try {
      await api(routes[purpose], fieldsOf(form));
    } catch (error) {
      if (!(error instanceof Problem && error.code === "otp_required")) throw error;
      find(form, "button:not([type=button])", HTMLButtonElement).hidden = false;
      return reveal(form, ".otp");
    }
    if (returning) location.replace(then);
    else await visit(then);
  });
  form.addEventListener("submit", send);
  if (returning) {
    find(form, ".back", HTMLAnchorElement).href = purpose === "login" ? `/login?${new URLSearchParams({ next: then })}` : then;
    if (fieldsOf(form).code) send();
  }
}
