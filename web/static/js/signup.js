import { api } from "./api.js";
import { attempt, fieldsOf } from "./forms.js";
import { visit } from "./navigation.js";

/**
 * Creates an account and logs it in. The link for the first administrator has its token in the fragment.
 * @param {HTMLFormElement} form
 */
export default function signUp(form) {
  const { route = "", then = "/" } = form.dataset;
  form.addEventListener("submit", () => attempt(form, async () => {
    const credentials = fieldsOf(form);
    await api(route, route.endsWith("/setup") ? { ...credentials, token: location.hash.slice(1) } : credentials);
    await api("POST /sessions", credentials);
    await visit(then);
  }));
}
