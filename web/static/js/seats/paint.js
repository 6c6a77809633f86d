// Draws a hall on a canvas, which copes with a stadium where an element for each seat would not.
import { t } from "../text.js";

/**
 * @typedef {import("./hall.js").Seat} Seat
 * @typedef {"free" | "chosen" | "taken" | "blocked"} State
 * @typedef {{x: number, y: number, scale: number}} View the place at the canvas's middle, and its pixels to one of the plan's
 * @typedef {(name: string) => string} Theme
 */

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import("./hall.js").Hall} hall
 * @param {View} view
 * @param {(seat: Seat) => State} stateOf
 * @param {Seat} [cursor]
 */
export function paint(canvas, hall, { x, y, scale }, stateOf, cursor) {
  const { clientWidth: width, clientHeight: height } = canvas;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const c = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const style = getComputedStyle(canvas);
  const colors = Object.fromEntries(["ink", "muted", "edge", "line", "surface", "sans"].map((name) => [name, style.getPropertyValue(`--${name}`)]));
  /** @type {Theme} */
  const theme = (name) => colors[name];
  c.scale(devicePixelRatio, devicePixelRatio);
  c.transform(scale, 0, 0, scale, width / 2 - x * scale, height / 2 - y * scale);
  [c.textAlign, c.textBaseline] = ["center", "middle"];
  for (const area of hall.plan.areas ?? []) paintArea(c, area, theme);

  const [reachX, reachY] = [width / 2 / scale + 40, height / 2 / scale + 40];
  const inView = (/** @type {Seat} */ seat) => Math.abs(seat.x - x) < reachX && Math.abs(seat.y - y) < reachY;
  let fill = "";
  for (const seats of hall.rows) {
    const { radius } = seats[0].row;
    const size = radius * scale;
    for (const seat of seats) {
      if (!inView(seat)) continue;
      const state = stateOf(seat);
      const color = state === "free" ? hall.colors[seat.category] : theme(state === "taken" ? "edge" : "ink");
      const r = { free: radius, chosen: Math.max(radius, 3 / scale), taken: radius * 0.35, blocked: radius * 0.6 }[state];
      if (color !== fill) c.fillStyle = fill = color;
      if (size < 2.5 || state === "blocked") {
        c.fillRect(seat.x - r, seat.y - r, 2 * r, 2 * r);
        continue;
      }
      c.beginPath();
      c.arc(seat.x, seat.y, r, 0, 2 * Math.PI);
      c.fill();
      if (size >= 8 && state !== "taken") {
        c.font = `600 ${radius * (seat.number.length > 2 ? 0.8 : 1)}px ${theme("sans")}`;
        c.fillStyle = fill = state === "chosen" ? theme("surface") : inkOn(String(c.fillStyle));
        c.fillText(state === "chosen" ? "✓" : seat.number, seat.x, seat.y, 1.8 * radius);
      }
    }
    if (size >= 5 && inView(seats[0])) paintRowName(c, seats, (fill = theme("muted")), theme);
  }
  if (cursor) {
    [c.strokeStyle, c.lineWidth] = [theme("ink"), 2.5 / scale];
    c.beginPath();
    c.arc(cursor.x, cursor.y, cursor.row.radius + 3.5 / scale, 0, 2 * Math.PI);
    c.stroke();
  }
}

/**
 * @param {string} color as #rrggbb
 * @returns {string} black or white, whichever reads better on it
 */
function inkOn(color) {
  const [r, g, b] = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  return 0.3 * r + 0.59 * g + 0.11 * b > 140 ? "#000" : "#fff";
}

/**
 * Writes a row's name where a seat before its first would be.
 * @param {CanvasRenderingContext2D} c
 * @param {Seat[]} seats
 * @param {string} color
 * @param {Theme} theme
 */
function paintRowName(c, [first, second], color, theme) {
  const { radius, name } = first.row;
  const angle = second ? Math.atan2(second.y - first.y, second.x - first.x) : 0;
  [c.font, c.fillStyle] = [`${radius * 1.1}px ${theme("sans")}`, color];
  c.fillText(name, first.x - 2.3 * radius * Math.cos(angle), first.y - 2.3 * radius * Math.sin(angle), 2.2 * radius);
}

/**
 * @param {CanvasRenderingContext2D} c
 * @param {import("./hall.js").Area} area
 * @param {Theme} theme
 */
function paintArea(c, area, theme) {
  c.save();
  c.translate(area.at.x, area.at.y);
  c.rotate(((area.rotation ?? 0) * Math.PI) / 180);
  c.beginPath();
  if (area.shape === "rectangle") c.rect(0, 0, area.size.x, area.size.y);
  if (area.shape === "ellipse") c.ellipse(0, 0, Math.abs(area.size.x), Math.abs(area.size.y), 0, 0, 2 * Math.PI);
  for (const corner of area.corners ?? []) c.lineTo(corner.x, corner.y);
  c.closePath();
  c.fillStyle = c.strokeStyle = theme("line");
  if (area.color) c.fillStyle = area.color;
  if (area.border) c.strokeStyle = area.border;
  c.fill();
  c.stroke();
  if (area.text) {
    [c.font, c.fillStyle] = [`600 ${area.text_size || 16}px ${theme("sans")}`, area.text_color ?? theme("muted")];
    c.fillText(area.text === "Stage" ? t("seats.stage") : area.text, area.text_at.x, area.text_at.y);
  }
  c.restore();
}
