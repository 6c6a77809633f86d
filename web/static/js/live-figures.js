import { api } from "./api.js";
import { poll } from "./poll.js";

/**
 * Keeps each [data-figure] at the number that its path names in a show's figures.
 * @param {HTMLElement} box
 * @param {AbortSignal} left
 */
export default function liveFigures(box, left) {
  poll(left, 2, async () => {
    const figures = await api(`GET /shows/${box.dataset.show}/figures`, undefined, { signal: left });
    for (const place of box.querySelectorAll("[data-figure]")) {
      place.textContent = place.getAttribute("data-figure")?.split(".").reduce((part, name) => part?.[name], figures) ?? "";
    }
  });
}
