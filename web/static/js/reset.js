import { api, Problem } from "./api.js";
import { find, toast } from "./dom.js";
import { attempt, fieldsOf, reveal } from "./forms.js";
import { visit } from "./navigation.js";

/**
 * Sets a forgotten password, with a code or with the token in the fragment of an administrator's link.
 * @param {HTMLFormElement} form
 */
export default function reset(form) {
  const { then = "/login", done = "" } = form.dataset;
  const token = location.hash.slice(1);
  if (token) {
    find(form, ".by-code", HTMLElement).remove();
    reveal(form, ".new-password");
  }
  form.addEventListener("submit", () => attempt(form, async () => {
    try {
      await api("POST /password-resets", { ...fieldsOf(form), token });
    } catch (error) {
      if (error instanceof Problem && error.code === "username_needed") reveal(form, ".new-name");
      throw error;
    }
    toast(done);
    await visit(then);
  }));
}
