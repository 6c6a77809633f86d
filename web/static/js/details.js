// Puts the exact cause of a refusal into Chinese, by finding the format that the server made its English from.

/** @type {Record<string, string>} */
const table = await (await fetch(new URL("details.zh.json", import.meta.url))).json();
const verb = /%[.\d]*[sdqv]/g;

// The longer of two formats that fit says more.
const formats = Object.keys(table).sort((a, b) => b.length - a.length).map((format) => ({
  pattern: new RegExp(`^${format.split(verb).map((words) => words.replace(/[^\w\s]/g, "\\$&")).join("(.*?)")}$`, "s"),
  verbs: format.match(verb) ?? [],
  chinese: table[format],
}));

/**
 * @param {string} detail
 * @returns {string | undefined}
 */
export function inChinese(detail) {
  for (const { pattern, verbs, chinese } of formats) {
    const values = pattern.exec(detail);
    // A %v is a further cause.
    if (values) return chinese.replace(/\{(\d)\}/g, (_, n) => (verbs[n - 1].endsWith("v") && inChinese(values[n])) || values[n]);
  }
  return undefined;
}
