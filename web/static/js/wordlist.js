import { api } from "./api.js";
import { find, toast } from "./dom.js";
import { attempt } from "./forms.js";
import { refresh } from "./navigation.js";
import { t } from "./text.js";

/**
 * Saves the word list. Lists are passed around with a word to a line, or with commas and the like between words.
 * @param {HTMLFormElement} form
 */
export default function wordList(form) {
  form.addEventListener("submit", () => attempt(form, async () => {
    const words = find(form, "textarea", HTMLTextAreaElement).value.split(/[\n\t,;，；、|]/).filter((word) => word.trim());
    await api("PUT /admin/word-list", { words });
    toast(t("review.words_saved"));
    await refresh();
  }));
}
