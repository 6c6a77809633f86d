// What this device keeps for whoever is logged in on it, or for a stranger.

/** @returns {string} the listener's id, or nothing for a stranger */
export const user = () => document.getElementById("page")?.dataset.user ?? "";

/**
 * @param {string} name
 * @returns {any} what was kept under the name, or null
 */
export function kept(name) {
  try {
    return JSON.parse(localStorage.getItem(`storyhall:${user()}:${name}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function keep(name, value) {
  try {
    localStorage.setItem(`storyhall:${user()}:${name}`, JSON.stringify(value));
  } catch {
    // A browser that keeps nothing still plays.
  }
}
