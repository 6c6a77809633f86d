import { api } from "./api.js";
import { find, toast } from "./dom.js";

/** What each tool puts before and after the selection or, with nothing after, before each of its lines. */
const marks = /** @type {Record<string, [string, string?]>} */ ({
  bold: ["**", "**"],
  italic: ["*", "*"],
  link: ["[", "](https://)"],
  heading: ["## "],
  list: ["- "],
  quote: ["> "],
});

/**
 * Gives a textarea of Markdown its toolbar and its preview.
 * @param {HTMLElement} field
 */
export default function markdown(field) {
  const text = find(field, "textarea", HTMLTextAreaElement);
  const preview = find(field, ".rich", HTMLElement);
  const toggle = find(field, "[data-preview]", HTMLElement);
  const show = (/** @type {boolean} */ previewing) => {
    [text.hidden, preview.hidden, toggle.ariaPressed] = [previewing, !previewing, String(previewing)];
  };

  for (const tool of field.querySelectorAll("[data-mark]")) {
    tool.addEventListener("click", () => {
      show(false);
      mark(text, ...marks[tool.getAttribute("data-mark") ?? ""]);
    });
  }
  toggle.addEventListener("click", async () => {
    if (text.hidden) return show(false);
    try {
      preview.innerHTML = (await api("POST /markdown", { text: text.value })).html; // the server has sanitised it
      show(true);
    } catch (error) {
      toast(/** @type {Error} */ (error).message);
    }
  });
}

/**
 * @param {HTMLTextAreaElement} text
 * @param {string} before
 * @param {string} [after]
 */
function mark(text, before, after) {
  const { value, selectionStart: start, selectionEnd: end } = text;
  text.focus();
  if (after) {
    const words = value.slice(start, end).trimEnd(); // Markdown ignores a closing mark that follows a space
    text.setRangeText(before + words + after, start, start + words.length);
    text.setSelectionRange(start + before.length, start + before.length + words.length);
  } else {
    const line = value.slice(0, start).lastIndexOf("\n") + 1;
    text.setRangeText(value.slice(line, end).replace(/^/gm, before), line, end, "end");
  }
}
