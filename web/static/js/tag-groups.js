import { api } from "./api.js";
import { find, toast } from "./dom.js";
import { attempt } from "./forms.js";
import { refresh } from "./navigation.js";
import { t } from "./text.js";

/**
 * Edits a top category's tag groups, and saves them all at once.
 * @param {HTMLFormElement} form
 */
export default function tagGroups(form) {
  form.addEventListener("click", (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    const item = button?.closest("[data-item]");
    if (button?.matches("[data-remove]")) item?.remove();
    if (!button?.dataset.add) return;
    const list = find(item ?? form, "[data-list]", HTMLElement);
    list.append(find(form, `[data-blank=${button.dataset.add}]`, HTMLTemplateElement).content.cloneNode(true));
    list.lastElementChild?.querySelector("input")?.focus();
  });

  form.addEventListener("submit", () => attempt(form, async () => {
    const groups = [...form.querySelectorAll("[data-item=group]")].map((group) => ({
      name: nameOf(group),
      tags: [...group.querySelectorAll("[data-item=tag]")]
        .map((tag) => ({ id: tag.getAttribute("data-id"), name: nameOf(tag) }))
        .filter(({ id, name }) => id || name.en || name.zh),
    }));
    await api(`PATCH /categories/${form.dataset.category}`, { tag_groups: groups });
    toast(t("form.saved"));
    await refresh();
  }));
}

/**
 * @param {Element} item
 * @returns {{en: string, zh: string}}
 */
function nameOf(item) {
  const [en, zh] = item.querySelectorAll("input");
  return { en: en.value, zh: zh.value };
}
