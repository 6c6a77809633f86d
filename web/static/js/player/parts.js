// Small pieces of the player that scripts make.
import { element, find } from "../dom.js";
import { player } from "./engine.js";

/**
 * Makes a button that shows one of icons.svg.
 * @param {string} name
 * @param {string} label
 * @param {() => unknown} onclick
 * @returns {HTMLButtonElement}
 */
export function iconButton(name, label, onclick) {
  const icon = /** @type {SVGElement} */ (find(player, ".icon:has(use)", SVGElement).cloneNode(true));
  const use = find(icon, "use", SVGUseElement);
  use.setAttribute("href", use.href.baseVal.replace(/#.*/, `#${name}`));
  return element("button", { className: "icon-button", ariaLabel: label, title: label, onclick }, icon);
}

/**
 * Makes a cover as the pages do: the image or, without one, the title on the colours that the album's id picks.
 * @param {import("./engine.js").Track} track
 * @param {string} [src]
 * @returns {HTMLElement}
 */
export function cover({ album_id, album_title }, src) {
  if (src) return element("img", { className: "cover", alt: "", src });
  let crc = -1;
  for (const letter of album_id) {
    crc ^= letter.charCodeAt(0);
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return element("div", { className: `cover lettered tone-${~crc & 7}`, ariaHidden: "true" }, element("span", {}, album_title));
}

/**
 * Sets the text of each of the player's elements that shows a thing.
 * @param {string} name
 * @param {string} text
 */
export function show(name, text) {
  for (const shown of player.querySelectorAll(`[data-shows=${name}]`)) {
    if (shown.textContent !== text) shown.textContent = text;
  }
}
