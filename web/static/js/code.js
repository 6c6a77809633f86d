import { api } from "./api.js";
import { find, toast } from "./dom.js";
import { attempt } from "./forms.js";
import { t } from "./text.js";

/**
 * Asks for a code, and keeps its id in the form that will send it on.
 * @param {HTMLElement} fields
 */
export default function code(fields) {
  const input = (/** @type {string} */ name) => find(fields, `[name=${name}]`, HTMLInputElement);
  const send = () => input("to").reportValidity() && attempt(/** @type {HTMLFormElement} */ (fields.closest("form")), async () => {
    input("code_id").value = (await api("POST /codes", { to: input("to").value })).id;
    input("code").focus();
    toast(t("login.code_sent"));
  });
  find(fields, "button", HTMLButtonElement).addEventListener("click", send);
  input("to").addEventListener("keydown", (event) => event.key === "Enter" && send());
}
