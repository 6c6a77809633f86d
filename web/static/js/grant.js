import { api } from "./api.js";
import { element, find } from "./dom.js";
import { attempt, fieldsOf } from "./forms.js";
import { t, words } from "./text.js";

/**
 * Grants a form's wish to one user, to those in a file, or as codes, and shows what came of it.
 * @param {HTMLFormElement} form
 */
export default function grant(form) {
  const output = find(form, "output", HTMLOutputElement);
  form.addEventListener("submit", ({ submitter }) => attempt(form, async () => {
    const { wish, user = "", count } = fieldsOf(form);
    wish.album_id &&= wish.album_id.trim().replace(/^.*\/albums\/(\w+).*$/, "$1");
    wish.show_id &&= wish.show_id.trim().replace(/^.*\/shows\/(\w+).*$/, "$1");
    const how = submitter?.getAttribute("value");
    if (how === "codes") {
      const text = (await api("POST /admin/gift-codes", { wish, count })).codes.join("\n");
      const href = URL.createObjectURL(new Blob([`code\n${text}\n`], { type: "text/csv" }));
      output.replaceChildren(element("a", { href, download: "codes.csv" }, t("grants.download")), `\n${text}`);
    } else if (how === "file") {
      const file = find(form, "[type=file]", HTMLInputElement).files?.[0] ?? new Blob();
      const { granted, already, rejected } = await api(`POST /admin/grant-files?wish=${encodeURIComponent(JSON.stringify(wish))}`, file);
      const reasons = rejected.map((/** @type {any} */ row) => `\n${t("grants.line", { N: row.line })} ${words[`problem.${row.code}`] ?? row.detail}`);
      output.replaceChildren(t("grants.done", { Granted: granted, Already: already }) + reasons.join(""));
    } else {
      await api("POST /admin/grants", { wish, user });
      output.replaceChildren(t("grants.done", { Granted: 1, Already: 0 }));
    }
  }));
}
