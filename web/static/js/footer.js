import { api } from "./api.js";
import { toast } from "./dom.js";
import { attempt } from "./forms.js";
import { refresh } from "./navigation.js";
import { t } from "./text.js";

/**
 * Saves the footer. A row with no number is left out.
 * @param {HTMLFormElement} form
 */
export default function footer(form) {
  form.addEventListener("submit", () => attempt(form, async () => {
    const fields = new FormData(form);
    const urls = fields.getAll("url");
    const licences = fields.getAll("number").map((number, i) => ({ number: String(number).trim(), url: urls[i] }));
    await api("PUT /admin/footer", { text: fields.get("text"), licences: licences.filter(({ number }) => number) });
    toast(t("form.saved"));
    await refresh();
  }));
}
