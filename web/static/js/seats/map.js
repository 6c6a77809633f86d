// The seat map that buyers and organisers share: it zooms and pans, and picks seats by touch, by keys or from a list.
import { element, find } from "../dom.js";
import { t } from "../text.js";
import { paint } from "./paint.js";

/**
 * @typedef {import("./hall.js").Seat} Seat
 * @typedef {object} Use what a page does with the map
 * @property {(seat: Seat) => import("./paint.js").State} state
 * @property {(seat: Seat) => string} describe what to say after the seat's name
 * @property {(string | undefined)[]} legend what to call each category, if anything
 * @property {(seat: Seat) => void} [pick]
 * @property {(seats: Seat[]) => void} [pickRow]
 */

/** @type {Record<string, [number, number]>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const fingerRadius = 13; // of a seat that is easy to tap, in pixels

/** Brings a .seatmap to life. */
export class SeatMap {
  view = { x: 0, y: 0, scale: 1 };
  /** @type {Seat | undefined} */
  cursor;
  /** @type {Map<number, {x: number, y: number}>} */
  #pointers = new Map();
  #dragged = 0;
  #frame = 0;
  #whole = 1; // the scale that shows it all

  /**
   * @param {HTMLElement} box
   * @param {import("./hall.js").Hall} hall
   * @param {Use} use
   * @param {AbortSignal} signal ends it
   */
  constructor(box, hall, use, signal) {
    this.hall = hall;
    this.use = use;
    this.bounds = hall.bounds();
    this.canvas = find(box, "canvas", HTMLCanvasElement);
    this.said = find(box, ".seat-said", HTMLElement);
    this.rowChoice = find(box, "select", HTMLSelectElement);
    this.rowSeats = find(box, ".row-seats", HTMLElement);
    box.hidden = false;
    box.classList.toggle("drawn", hall.plan.areas?.some((area) => area.color || area.text_color) ?? false);
    this.#listen(box, signal);
    this.rowChoice.replaceChildren(...hall.rows.map((seats) => new Option(`${hall.rowLabel(seats[0].row)} (${seats[0].number}–${seats.at(-1)?.number})`)));
    const legend = find(box, ".seat-legend", HTMLElement);
    legend.replaceChildren(...use.legend.flatMap((words, i) => (words ? legendEntry(hall.colors[i], words) : [])), ...legend.querySelectorAll("li:has([data-state])"));
    this.#list();
    this.fit();
  }

  /**
   * @param {HTMLElement} box
   * @param {AbortSignal} signal
   */
  #listen(box, signal) {
    const { canvas } = this;
    canvas.addEventListener("pointerdown", (e) => {
      if (this.#pointers.size === 0) this.#dragged = 0;
      this.#pointers.set(e.pointerId, { x: e.offsetX, y: e.offsetY });
      canvas.setPointerCapture(e.pointerId);
    }, { signal });
    canvas.addEventListener("pointermove", (e) => this.#move(e), { signal });
    canvas.addEventListener("pointercancel", (e) => this.#pointers.delete(e.pointerId), { signal });
    canvas.addEventListener("pointerup", (e) => this.#pointers.delete(e.pointerId) && this.#dragged < 8 && this.#tap(e), { signal });
    canvas.addEventListener("wheel", (e) => {
      if (!e.ctrlKey && document.activeElement !== canvas) return; // the page scrolls past a map that is not in use
      e.preventDefault();
      this.zoom(Math.exp(-Math.max(-40, Math.min(e.deltaY, 40)) / 150), e.offsetX, e.offsetY);
    }, { signal, passive: false });
    canvas.addEventListener("keydown", (e) => !e.ctrlKey && !e.metaKey && !e.altKey && this.#press(e.key) && e.preventDefault(), { signal });
    for (const button of box.querySelectorAll("button[data-key]")) {
      button.addEventListener("click", () => this.#press(button.getAttribute("data-key") ?? ""), { signal });
    }
    this.rowChoice.addEventListener("change", () => this.#list(), { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw(), { signal });
    const sizes = new ResizeObserver(() => (this.view.scale <= this.#whole ? this.fit() : this.#draw()));
    sizes.observe(canvas);
    signal.addEventListener("abort", () => {
      sizes.disconnect();
      cancelAnimationFrame(this.#frame);
    });
  }

  /** Shows the seats as they are now. */
  update() {
    this.#draw();
    const words = this.cursor && this.#words(this.cursor);
    if (words && words !== this.said.textContent) this.said.textContent = words; // a screen reader says each change
    this.hall.rows[this.rowChoice.selectedIndex].forEach((seat, i) => {
      const [button, state] = [this.rowSeats.children[i], this.use.state(seat)];
      button.setAttribute("data-state", state);
      button.ariaLabel = this.#words(seat);
      button.ariaPressed = String(state === "chosen");
      button.ariaDisabled = String(state === "taken");
    });
  }

  /** Shows the whole hall. */
  fit() {
    const { left, top, right, bottom } = this.bounds;
    this.#whole = Math.min(this.canvas.clientWidth / (right - left + 100), this.canvas.clientHeight / (bottom - top + 140), 1.6) || 1;
    this.view = { x: (left + right) / 2, y: (top + bottom) / 2, scale: this.#whole };
    this.#draw();
  }

  /**
   * Zooms about a pixel of the canvas, or its middle.
   * @param {number} by
   * @param {number} [x]
   * @param {number} [y]
   */
  zoom(by, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const before = this.#place(x, y);
    this.view.scale = Math.max(this.#whole, Math.min(this.view.scale * by, 30 / this.hall.seats[0].row.radius));
    const after = this.#place(x, y);
    this.#pan(before.x - after.x, before.y - after.y);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {import("./hall.js").Point} the place on the plan under a pixel
   */
  #place(x, y) {
    const { view, canvas } = this;
    return { x: view.x + (x - canvas.clientWidth / 2) / view.scale, y: view.y + (y - canvas.clientHeight / 2) / view.scale };
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #pan(x, y) {
    const { view, bounds } = this;
    view.x = Math.max(bounds.left, Math.min(view.x + x, bounds.right));
    view.y = Math.max(bounds.top, Math.min(view.y + y, bounds.bottom));
    this.#draw();
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => paint(this.canvas, this.hall, this.view, this.use.state, this.cursor));
  }

  /**
   * One pointer drags, and two pinch.
   * @param {PointerEvent} e
   */
  #move({ pointerId, offsetX: x, offsetY: y }) {
    const was = this.#pointers.get(pointerId);
    if (!was) return;
    const other = [...this.#pointers.values()].find((pointer) => pointer !== was);
    const scale = this.view.scale * this.#pointers.size;
    this.#pointers.set(pointerId, { x, y });
    this.#dragged += other ? 100 : Math.hypot(x - was.x, y - was.y);
    this.#pan((was.x - x) / scale, (was.y - y) / scale);
    if (other) this.zoom(Math.hypot(x - other.x, y - other.y) / (Math.hypot(was.x - other.x, was.y - other.y) || 1), (x + other.x) / 2, (y + other.y) / 2);
  }

  /**
   * Picks the seat under a tap or, while seats are too small to aim at, zooms in on it.
   * @param {PointerEvent} e
   */
  #tap({ offsetX, offsetY, pointerType }) {
    const { x, y } = this.#place(offsetX, offsetY);
    const away = (/** @type {Seat} */ seat) => Math.hypot(seat.x - x, seat.y - y);
    const seat = /** @type {Seat} */ (this.hall.least(away));
    const size = seat.row.radius * this.view.scale;
    if (size < (pointerType === "mouse" ? 5 : 9)) this.zoom(Math.min(fingerRadius / size, 6), offsetX, offsetY);
    else if (away(seat) < 1.6 * seat.row.radius) this.#pick(seat);
  }

  /** @param {Seat} seat */
  #pick(seat) {
    this.cursor = seat;
    this.use.pick?.(seat);
    this.update();
  }

  /**
   * @param {Seat} seat
   * @returns {string}
   */
  #words(seat) {
    return `${this.hall.label(seat)} · ${this.use.describe(seat)}`;
  }

  /**
   * @param {string} key
   * @returns {boolean} whether the key is one of the map's
   */
  #press(key) {
    const { cursor } = this;
    if (key === "+" || key === "=") this.zoom(1.6);
    else if (key === "-") this.zoom(1 / 1.6);
    else if (key === "0") this.fit();
    else if (cursor && (key === "Enter" || key === " ")) this.#pick(cursor);
    else if (cursor && key in arrows) this.#goTo(this.#neighbour(cursor, arrows[key]));
    else if (key in arrows || key === "Home" || key === "Enter" || key === " ") this.#goTo(this.#bestFree());
    else return false;
    return true;
  }

  /** @returns {Seat} */
  #bestFree() {
    const { x, y } = this.hall.plan.stage;
    return this.hall.least((seat) => (this.use.state(seat) === "free" ? Math.hypot(seat.x - x, seat.y - y) : Infinity)) ?? this.hall.seats[0];
  }

  /**
   * @param {Seat} from
   * @param {[number, number]} direction
   * @returns {Seat} the nearest seat that way, with a liking for those straight ahead
   */
  #neighbour(from, [dx, dy]) {
    return this.hall.least(({ x, y }) => {
      const [ahead, aside] = [(x - from.x) * dx + (y - from.y) * dy, Math.abs((x - from.x) * dy + (y - from.y) * dx)];
      return ahead > aside / 2 ? ahead + 3 * aside : Infinity;
    }) ?? from;
  }

  /** @param {Seat} seat */
  #goTo(seat) {
    this.cursor = seat;
    this.view = { x: seat.x, y: seat.y, scale: Math.max(this.view.scale, 10 / seat.row.radius) };
    this.update();
  }

  /** Lists the chosen row's seats as buttons, for those who can't see the map or aim at it. */
  #list() {
    const seats = this.hall.rows[this.rowChoice.selectedIndex];
    const { pickRow } = this.use;
    const button = (/** @type {string} */ words, /** @type {() => void} */ onclick) => element("button", { type: "button", className: "chip", onclick }, words);
    this.rowSeats.replaceChildren(...seats.map((seat) => button(seat.number, () => this.#pick(seat))));
    if (pickRow) this.rowSeats.append(button(t("seats.whole_row"), () => pickRow(seats)));
    this.update();
  }
}

/**
 * Makes an entry of a map's legend.
 * @param {string} color
 * @param {string} words
 * @returns {HTMLElement}
 */
function legendEntry(color, words) {
  const swatch = element("i", { className: "swatch" });
  swatch.style.background = color;
  return element("li", {}, swatch, words);
}
