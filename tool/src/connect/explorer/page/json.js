// JSON that loses nothing: a number keeps its text, and a map the order of its keys.

/** @typedef {null | boolean | string | Numeral | Json[] | Map<string, Json>} Json */

/** Text that is written into JSON as it is. A double would round integers beyond 2^53. */
export class Numeral {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  toString() {
    return this.text;
  }
}

/** @param {string} text */
export const isNumeral = (text) => /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/.test(text);

/**
 * @param {string} text
 * @returns {Json}
 */
export function parse(text) {
  // The browser words the errors, and what follows can trust the syntax.
  JSON.parse(text);
  const tokens = /[\s,:]*("[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s,\]}]+)/sy;
  const next = () => tokens.exec(text)?.[1] ?? "";
  /** @type {(token: string) => string} */
  const string = (token) => (token.includes("\\") ? JSON.parse(token) : token.slice(1, -1));

  /** @type {(token: string) => Json} */
  const value = (token) => {
    if (token === "[") {
      const items = [];
      for (let item = next(); item !== "]"; item = next()) items.push(value(item));
      return items;
    }
    if (token === "{") {
      const entries = new Map();
      for (let key = next(); key !== "}"; key = next()) entries.set(string(key), value(next()));
      return entries;
    }
    if (token[0] === '"') return string(token);
    return "tfn".includes(token[0]) ? JSON.parse(token) : new Numeral(token);
  };
  return value(next());
}

/**
 * @param {Json} value
 * @param {string} line What starts a line at this depth, or nothing for one line.
 * @returns {string}
 */
function write(value, line) {
  const inner = line && `${line}  `;
  /** @type {(open: string, parts: string[], close: string) => string} */
  const wrap = (open, parts, close) =>
    parts.length ? open + inner + parts.join(`,${inner}`) + line + close : open + close;

  if (value instanceof Map) {
    const colon = line ? ": " : ":";
    const entries = [...value].map(([key, it]) => JSON.stringify(key) + colon + write(it, inner));
    return wrap("{", entries, "}");
  }
  if (Array.isArray(value)) {
    const items = value.map((it) => write(it, inner));
    return wrap("[", items, "]");
  }
  return value instanceof Numeral ? value.text : JSON.stringify(value);
}

/** @param {Json} value */
export const compact = (value) => write(value, "");

/** @param {Json} value */
export const pretty = (value) => write(value, "\n");

/**
 * A value as a person would write it: text without its quotes.
 * @param {Json} value
 */
export const plain = (value) => (typeof value === "string" ? value : compact(value));

/**
 * A map whose keys the server fixes, as an object. Its values stay as they are.
 * @param {Json | undefined} value
 * @returns {any}
 */
export const record = (value) => (value instanceof Map ? Object.fromEntries(value) : {});
