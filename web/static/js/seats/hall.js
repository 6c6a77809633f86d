// A seating plan as the API gives it, laid out seat by seat.
import { t } from "../text.js";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{shape: string, at: Point, rotation?: number, size: Point, corners?: Point[], color?: string, border?: string,
 *   text?: string, text_at: Point, text_size?: number, text_color?: string}} Area
 * @typedef {{zone?: string, name: string, label?: string, seat_label?: string, radius: number, x: number[], y: number[],
 *   categories: number[], numbers?: string[], first?: number, ids?: string[], prefix?: string}} Row
 * @typedef {{categories: {name: string, color?: string}[], areas?: Area[], rows: Row[], stage: Point}} Plan
 * @typedef {Point & {index: number, id: string, number: string, category: number, row: Row}} Seat
 */

const spareColors = ["#d9480f", "#1971c2", "#2f9e44", "#9c36b5", "#e8a400", "#0c8599"];

/** The seats of a plan, by index and by row. */
export class Hall {
  /** @param {Plan} plan */
  constructor(plan) {
    this.plan = plan;
    this.colors = plan.categories.map(({ color }, i) => (color && CSS.supports("color", color) ? color : spareColors[i % spareColors.length]));
    this.zoned = plan.rows.some((row) => row.zone !== plan.rows[0].zone);
    let index = 0;
    /** @type {Seat[][]} */
    this.rows = plan.rows.map((row) => {
      let [x, y] = [0, 0];
      return row.x.map((step, i) => {
        const number = row.numbers?.[i] ?? String((row.first ?? 0) + i);
        const id = row.ids?.[i] ?? (row.prefix ?? "") + number;
        return { index: index++, id, number, row, x: (x += step), y: (y += row.y[i]), category: row.categories[i] ?? row.categories[0] };
      });
    });
    this.seats = this.rows.flat();
  }

  /**
   * @param {Row} row
   * @returns {string}
   */
  rowLabel(row) {
    return [this.zoned && row.zone, row.label ?? t("seats.row", { Name: row.name })].filter(Boolean).join(t("seats.comma"));
  }

  /**
   * @param {Seat} seat
   * @returns {string}
   */
  label({ row, number }) {
    return this.rowLabel(row) + t("seats.comma") + (row.seat_label?.replace("%s", () => number) ?? t("seats.seat", { Number: number }));
  }

  /**
   * Returns the seat for which a cost is least, if any has a finite one.
   * @param {(seat: Seat) => number} cost
   * @returns {Seat | undefined}
   */
  least(cost) {
    let [best, lowest] = [-1, Infinity];
    for (const seat of this.seats) {
      const own = cost(seat);
      if (own < lowest) [best, lowest] = [seat.index, own];
    }
    return this.seats[best];
  }

  /**
   * Returns the corners of the box around the seats and the stage.
   * @returns {{left: number, top: number, right: number, bottom: number}}
   */
  bounds() {
    const { x, y } = this.plan.stage;
    const box = { left: x, top: y, right: x, bottom: y };
    for (const seat of this.seats) {
      [box.left, box.right] = [Math.min(box.left, seat.x), Math.max(box.right, seat.x)];
      [box.top, box.bottom] = [Math.min(box.top, seat.y), Math.max(box.bottom, seat.y)];
    }
    return box;
  }
}

/**
 * Reads a set of seats, which the API gives as bits in base64.
 * @param {string | null} [base64]
 * @returns {(seat: Seat) => boolean}
 */
export function seatSet(base64) {
  const bytes = atob(base64 ?? "");
  return ({ index }) => ((bytes.charCodeAt(index >> 3) >> (index & 7)) & 1) === 1;
}
