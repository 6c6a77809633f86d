const root = document.documentElement;

/** @type {Record<string, string>} */
export const words = await (await fetch(new URL(`text.${root.lang}.json`, import.meta.url))).json();

/**
 * Returns the words for a key under [scripts], with each {{.Name}} filled in.
 * @param {string} key
 * @param {Record<string, string | number>} [values]
 * @returns {string}
 */
export function t(key, values = {}) {
  const [one, other = one] = (words[key] ?? key).split("|");
  return (values.Count === 1 ? one : other).replace(/\{\{\.(\w+)\}\}/g, (_, name) => String(values[name]));
}

const minorUnits = 10 ** Number(root.dataset.digits);
const currency = new Intl.NumberFormat(root.lang, { style: "currency", currency: root.dataset.currency });

/**
 * @param {number} amount in minor units
 * @returns {string}
 */
export const money = (amount) => currency.format(amount / minorUnits);

/**
 * @param {string} typed an amount in whole units, such as 18.90
 * @returns {number}
 */
export const toMinorUnits = (typed) => Math.round(Number(typed) * minorUnits);

/**
 * Spells a length of audio, as 3:07 or 1:02:03.
 * @param {number} seconds
 * @returns {string}
 */
export function clock(seconds) {
  const [h, m, s] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map((n) => Math.floor(n || 0));
  const pad = (/** @type {number} */ n) => String(n).padStart(2, "0");
  return h ? `${h}:${pad(m)}:${pad(s)}` : `${m}:${pad(s)}`;
}
