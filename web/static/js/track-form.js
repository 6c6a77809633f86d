import { api } from "./api.js";
import { toast } from "./dom.js";
import { attempt, fieldsOf } from "./forms.js";
import { refresh } from "./navigation.js";
import { t } from "./text.js";

/**
 * Saves a track, whose chapters are typed a line each.
 * @param {HTMLFormElement} form
 */
export default function trackForm(form) {
  form.addEventListener("submit", () => attempt(form, async () => {
    const fields = fieldsOf(form);
    await api(form.dataset.route ?? "", { ...fields, chapters: chaptersOf(fields.chapters) });
    toast(t("form.saved"));
    await refresh();
  }));
}

/**
 * Reads lines such as "1:02:03.500 Title", also as a Chinese keyboard types them.
 * @param {string} text
 * @returns {{start_ms: number, title: string}[]}
 */
function chaptersOf(text) {
  return text.split("\n").flatMap((line, i) => {
    if (!line.trim()) return [];
    const [, time, title] = line.match(/^\s*(\d+(?:[:：]\d\d?){1,2}(?:[.,]\d{1,3})?)(?:\s+-\s|\s|(?![\d:：.,]))(.*)$/) ?? [];
    if (!time) throw new Error(t("studio.bad_chapter", { Line: i + 1 }));
    const seconds = time.replace(",", ".").split(/[:：]/).reduce((sum, part) => sum * 60 + Number(part), 0);
    return [{ start_ms: Math.round(seconds * 1000), title: title.trim() }];
  });
}
