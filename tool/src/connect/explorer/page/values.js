// Outputs for reading: rows as a table, and no more at once than a page can lay out.

import { button, counted, h, paged } from "./dom.js";
import { compact, Numeral } from "./json.js";

/** @import { Json } from "./json.js" */
/** @import { Media } from "./api.js" */

const MAX_COLUMNS = 40;

/**
 * @param {string} text
 * @param {number} size How much is shown at first. Each press of the button shows more.
 */
function clipped(text, size) {
  let shown = size;
  const content = new Text(text.slice(0, shown));
  if (text.length <= size) return [content];
  const grow = () => {
    shown += 100_000;
    content.data = text.slice(0, shown);
    more.hidden = shown >= text.length;
  };
  const more = button(`… more of ${counted(text.length, "character")}`, grow, { class: "chip" });
  return [content, more];
}

/**
 * @param {string} text
 * @param {string} label
 */
export function code(text, label) {
  const attributes = { tabindex: "0", role: "region", "aria-label": label };
  return h("pre", attributes, ...clipped(text, 20_000));
}

/**
 * @param {Json} value
 * @param {number} depth
 * @returns {HTMLElement}
 */
export function view(value, depth = 0) {
  if (typeof value === "string" && value) {
    const kind = value.length > 24 ? "text long" : "text";
    return h("span", { class: kind }, ...clipped(value, depth > 1 ? 300 : 5000));
  }
  const size = value instanceof Map ? value.size : Array.isArray(value) ? value.length : 0;
  if (!size || !(value instanceof Map || Array.isArray(value))) {
    return h("span", { class: value instanceof Numeral ? "number" : "literal" }, compact(value));
  }
  if (depth < 2) return unfolded(value, depth);
  if (size < 6 && compact(value).length < 60) return h("code", {}, compact(value));

  const summary = h("summary", {}, counted(size, value instanceof Map ? "key" : "item"));
  const details = h("details", {}, summary);
  details.addEventListener("toggle", () => details.append(unfolded(value, 1)), { once: true });
  return details;
}

/** @type {(value: Json[] | Map<string, Json>, depth: number) => HTMLElement} */
function unfolded(value, depth) {
  if (value instanceof Map) {
    const list = h("dl", { class: "entries" });
    /** @param {[string, Json]} entry */
    const pair = ([key, it]) => h("div", {}, h("dt", {}, key), h("dd", {}, view(it, depth + 1)));
    // Only the outputs themselves are all unfolded, and only while they are few.
    if (value.size > 20) depth = 1;
    return h("div", {}, list, paged(list, [...value], pair));
  }
  const rows = value.filter((it) => it instanceof Map);
  const columns = new Set();
  for (const row of rows) for (const key of row.keys()) columns.add(key);
  if (rows.length === value.length && columns.size > 0 && columns.size <= MAX_COLUMNS) {
    return table(rows, [...columns]);
  }
  const list = h("ol", { class: "items" });
  const more = paged(list, value, (it) => h("li", {}, view(it, 2)));
  return h("div", {}, list, more);
}

/** @type {(rows: Map<string, Json>[], columns: string[]) => HTMLElement} */
function table(rows, columns) {
  /** @param {string} key */
  const align = (key) => (rows[0].get(key) instanceof Numeral ? "right" : undefined);
  /** @type {(row: Map<string, Json>, key: string) => HTMLElement} */
  const cell = (row, key) => {
    const value = row.get(key);
    return h("td", { class: align(key) }, value !== undefined && view(value, 2));
  };
  const body = h("tbody");
  const more = paged(body, rows, (row) => h("tr", {}, ...columns.map((key) => cell(row, key))));
  const heads = columns.map((key) => h("th", { scope: "col", class: align(key) }, key));
  const whole = h("table", {}, h("thead", {}, h("tr", {}, ...heads)), body);
  const label = counted(rows.length, "row");
  const frame = { class: "table", tabindex: "0", role: "region", "aria-label": label };
  return h("div", {}, h("div", frame, whole), more);
}

/** @param {Media} media */
export function attachment({ media_type, uri, data }) {
  const essence = /^(image|audio|video|text)\/[\w.+-]+/.exec(media_type);
  const [type, kind] = essence ?? [];
  const src = `data:${type};base64,${data}`;
  const name = uri ?? media_type;
  const text = () =>
    new TextDecoder().decode(Uint8Array.from(atob(data), (it) => it.charCodeAt(0)));
  // Saved as bytes, so that the browser never opens it as a page.
  const href = `data:application/octet-stream;base64,${data}`;
  const download = uri?.split("/").at(-1) || `attachment.${type?.split(/[/+]/)[1] ?? "bin"}`;
  return h(
    "figure",
    {},
    kind === "image" && h("img", { src, alt: `Attached image: ${name}` }),
    (kind === "audio" || kind === "video") && h(kind, { src, controls: true, "aria-label": name }),
    kind === "text" && code(text(), name),
    h("figcaption", {}, `${name} · `, h("a", { href, download }, "Save")),
  );
}
