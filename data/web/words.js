// The server's text tables.

/** @type {Record<string, string>} */
let rows = {};

/** @type {Record<string, string>} Each language's own name, by its code. */
export const languages = await (await fetch("languages.json")).json();

/** @param {string} code */
export async function loadWords(code) {
  rows = await (await fetch(`words/${code}.json`)).json();
  document.documentElement.lang = code;
}

/** @param {string} id */
export function hasRow(id) {
  return id in rows;
}

/**
 * A row without its colours. For a missing one, the last part of its id.
 * @param {string} id
 * @param {object} [values]
 */
export function t(id, values = {}) {
  const given = new Map(Object.entries(values));
  return (rows[id] ?? id.slice(id.lastIndexOf(".") + 1))
    .replace(/\{\{(\w+)\}\}|\{\w+:|\}|\\(.)/g, (_, name, escaped) =>
      name ? String(given.get(name) ?? 0) : (escaped?.replace(/[ns]/, " ") ?? ""),
    )
    .trim();
}

/**
 * A narration is lines, of which one that starts with > sums the matter up.
 * @param {string} narration
 */
export function splitNarration(narration) {
  const lines = narration.split("\n").filter((line) => line.trim());
  return {
    lines: lines.filter((line) => !line.startsWith(">")),
    headline: lines.find((line) => line.startsWith(">"))?.slice(1) ?? "",
  };
}
