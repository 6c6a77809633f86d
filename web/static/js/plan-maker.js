import { api } from "./api.js";
import { find } from "./dom.js";
import { attempt } from "./forms.js";
import { visit } from "./navigation.js";
import { Hall } from "./seats/hall.js";
import { SeatMap } from "./seats/map.js";
import { t } from "./text.js";

/**
 * @param {Element} fields
 * @returns {Record<string, unknown>}
 */
function sectionOf(fields) {
  const input = (/** @type {string} */ name) => find(fields, `[name=${name}]`, HTMLInputElement);
  const [name, category, rows, seats, aisles, first_row] = ["section", "category", "rows", "seats", "aisles", "first_row"].map((n) => input(n).value);
  return { name, category, first_row, rows: Number(rows), seats: Number(seats), aisles: aisles.normalize("NFKC").match(/\d+/g)?.map(Number), beside: input("beside").checked };
}

/**
 * Shows what a plan would be, from a file or from sections, and gives it to a show once it looks right.
 * @param {HTMLElement} box
 * @param {AbortSignal} left
 */
export default function planMaker(box, left) {
  const [importing, drawing, saving] = ["import", "draw", "save"].map((name) => find(box, `[data-${name}]`, HTMLFormElement));
  const file = find(importing, "input", HTMLInputElement);
  const sections = find(drawing, ".plan-sections", HTMLElement);
  let shown = new AbortController();
  /** @type {{kind: string, body: unknown}} */
  let wanted;

  /**
   * @param {HTMLFormElement} form
   * @param {"plan" | "layout"} kind
   * @param {unknown} body
   */
  async function preview(form, kind, body) {
    shown.abort();
    const { signal } = (shown = new AbortController());
    const plan = await api(`POST /${kind}-previews`, body).catch((error) => (signal.aborted ? undefined : refuse(form, error)));
    if (!plan || signal.aborted) return;
    for (const refusal of box.querySelectorAll(".form-error")) refusal.remove();
    const hall = new Hall(plan);
    const legend = hall.plan.categories.map(({ name }, i) => `${name} (${hall.seats.filter((seat) => seat.category === i).length})`);
    [wanted, saving.hidden] = [{ kind, body }, false];
    find(saving, "output", HTMLOutputElement).value = t("plan.seats", { Count: hall.seats.length });
    new SeatMap(find(saving, ".seatmap", HTMLElement), hall, { state: () => "free", describe: (seat) => legend[seat.category], legend }, signal);
  }
  /**
   * @param {HTMLFormElement} form
   * @param {import("./api.js").Problem} error
   */
  function refuse(form, { message, detail }) {
    saving.hidden = true;
    attempt(form, () => Promise.reject(new Error(message.includes(detail) ? message : `${message} ${detail}`)));
  }
  function draw() {
    if (drawing.checkValidity()) preview(drawing, "layout", { sections: [...sections.children].map(sectionOf) });
    else saving.hidden = true;
  }
  function add() {
    sections.append(find(drawing, "template", HTMLTemplateElement).content.cloneNode(true));
    const name = find(sections, ":scope > :last-child [name=section]", HTMLInputElement);
    name.value = t("plan.section_n", { N: sections.children.length });
    return name;
  }

  add();
  left.addEventListener("abort", () => shown.abort());
  box.addEventListener("submit", (event) => event.preventDefault());
  file.addEventListener("change", () => file.files?.[0] && preview(importing, "plan", file.files[0]));
  drawing.addEventListener("change", draw);
  drawing.addEventListener("submit", draw);
  drawing.addEventListener("click", ({ target }) => {
    const button = /** @type {Element} */ (target).closest("[data-add], [data-remove]");
    if (button?.matches("[data-add]")) add().select();
    else if (sections.children.length > 1) button?.parentElement?.remove();
    if (button) draw();
  });
  saving.addEventListener("submit", () => attempt(saving, async () => {
    if ("replaces" in box.dataset && !confirm(t("plan.replace_sure"))) return;
    await api(`PUT /shows/${box.dataset.show}/${wanted.kind}`, wanted.body);
    await visit(location.pathname);
  }));
}
