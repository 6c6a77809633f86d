import { api } from "./api.js";
import { element, find, toast } from "./dom.js";

/**
 * Fills a list of venues: with one's own and the newest, or with those that match what is typed beside it.
 * @param {HTMLElement} box
 * @param {AbortSignal} left
 */
export default function venueChoice(box, left) {
  const [list, search] = [find(box, "select", HTMLSelectElement), find(box, "[type=search]", HTMLInputElement)];
  const saved = [...list.options];
  async function fill() {
    const text = search.value.trim();
    const routes = text ? [`GET /venues?q=${encodeURIComponent(text)}`] : ["GET /studio/venues", "GET /venues"];
    const lists = await Promise.all(routes.map((route) => api(route, undefined, { signal: left })));
    if (text !== search.value.trim()) return;
    const options = new Map((text ? [] : saved).map((option) => [option.value, option]));
    for (const { id, name, city, status = "published" } of lists.flatMap((page) => page.items)) {
      if (options.has(id) || !["published", "in_review"].includes(status)) continue;
      options.set(id, element("option", { value: id }, city ? `${city} · ${name}` : name));
    }
    list.replaceChildren(...options.values());
    list.selectedIndex = 0;
  }
  const load = () => fill().catch((error) => left.aborted || toast(error.message));
  search.addEventListener("input", load);
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  load();
}
