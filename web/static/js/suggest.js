import { api } from "./api.js";
import { element, find } from "./dom.js";

const pauseMS = 120;

/**
 * Offers titles under the search box as one types. The arrows choose one, Enter searches for it and Escape closes.
 * @param {HTMLInputElement} input
 */
export default function suggest(input) {
  const form = /** @type {HTMLFormElement} */ (input.form);
  const list = find(form, "[role=listbox]", HTMLElement);
  let asking = new AbortController();
  let timer = 0;
  let chosen = -1;

  /** @param {number} index of an option, or -1 for none */
  function choose(index) {
    chosen = index;
    [...list.children].forEach((option, i) => (option.ariaSelected = String(i === chosen)));
    input.setAttribute("aria-activedescendant", list.children[chosen]?.id ?? "");
  }

  /** @param {{text: string}[]} items */
  function show(items) {
    list.replaceChildren(...items.map(({ text }, i) => element("li", { id: `suggestion-${i}`, role: "option" }, text)));
    list.hidden = items.length === 0;
    input.ariaExpanded = String(!list.hidden);
    choose(-1);
  }

  function stopAsking() {
    clearTimeout(timer);
    asking.abort();
  }

  function close() {
    stopAsking();
    show([]);
  }

  async function ask() {
    const { signal } = (asking = new AbortController());
    const answer = await api(`GET /suggest?q=${encodeURIComponent(input.value)}`, undefined, { signal }).catch(() => ({ items: [] }));
    if (!signal.aborted) show(answer.items);
  }

  input.addEventListener("input", () => {
    stopAsking();
    timer = setTimeout(ask, pauseMS);
  });
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || list.hidden) return; // an input method has its own use for these keys
    const places = list.children.length + 1;
    if (event.key === "Enter" && chosen >= 0) input.value = list.children[chosen].textContent ?? "";
    if (event.key === "ArrowDown") choose(((chosen + 2) % places) - 1);
    else if (event.key === "ArrowUp") choose(((chosen + places) % places) - 1);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", close);
  form.addEventListener("submit", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
  list.addEventListener("click", (event) => {
    const option = /** @type {Element} */ (event.target).closest("[role=option]");
    if (!option) return;
    input.value = option.textContent ?? "";
    form.requestSubmit();
  });
}
