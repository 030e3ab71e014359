// Tools and their fields, as `ToolDefinition::to_value` writes them.

import { compact, Numeral, plain, record } from "./json.js";

/** @import { Json } from "./json.js" */

/**
 * @typedef {object} Definition
 * @property {string} name
 * @property {string} label
 * @property {string} type
 * @property {string} [description]
 * @property {boolean} [required]
 * @property {boolean} [nullable]
 * @property {boolean} [sensitive]
 * @property {string[]} [depends_on]
 * @property {Json} [default]
 * @property {Json[]} [examples]
 * @property {Constraints} constraints
 * @property {Definition} [items]
 * @property {Definition} [values]
 * @property {Definition[]} [fields]
 * @property {string} [tag]
 * @property {Definition[]} [variants]
 * @property {Definition[]} [forms]
 * @property {string} [repeats]
 * @property {Json} source What the server sent, which unlike the rest has no cycles.
 *
 * @typedef {"min" | "max" | "exclusive_min" | "exclusive_max" | "multiple_of"} NumberLimit
 * @typedef {NumberLimit | "min_length" | "max_length" | "min_items" | "max_items"} Limit
 * @typedef {{value: Json, label: string, description?: string}} Choice
 * @typedef {Partial<Record<Limit, Numeral>> &
 *   {unique?: boolean, format?: string, patterns?: string[], choices?: Choice[]}} Constraints
 *
 * @typedef {object} Tool
 * @property {string} id
 * @property {string} label
 * @property {string} description
 * @property {"prompt" | "resource"} [role] A tool has none.
 * @property {string} [uri]
 * @property {string} operation
 * @property {boolean} destructive
 * @property {string | null} permission
 * @property {Definition[]} inputs
 * @property {Definition[]} outputs
 * @property {Json} [input_schema]
 * @property {Json} [output_schema]
 * @property {{event: string, name: string, location: string}[]} [subscribers]
 */

/**
 * @param {Json} source
 * @returns {Tool}
 */
export function readTool(source) {
  const tool = record(source);
  /** @param {Json[]} all */
  const fields = (all) => all.map((it) => readField(it, new Map()));
  const subscribers = tool.subscribers?.map(record);
  return { ...tool, inputs: fields(tool.inputs), outputs: fields(tool.outputs), subscribers };
}

/** @type {(value: Json) => Choice} */
const asChoice = (value) => ({ value, label: plain(value) });

/**
 * A map that contains itself shares its anchor's lists, so a form can unfold it to any depth.
 * @param {Json} source
 * @param {Map<string, Definition>} anchors
 * @returns {Definition}
 */
function readField(source, anchors) {
  const sent = record(source);
  const constraints = record(sent.constraints);
  constraints.choices &&= constraints.choices.map(record);
  constraints.choices ??= constraints.values?.map(asChoice);
  const field = { name: "", label: "", ...sent, constraints, source };
  const anchor = anchors.get(sent.repeats);
  if (anchor) {
    const { fields, tag, variants, forms } = anchor;
    return { ...field, fields, tag, variants, forms };
  }
  if (sent.anchor) anchors.set(sent.anchor, field);
  for (const key of ["items", "values"]) field[key] &&= readField(sent[key], anchors);
  for (const key of ["fields", "variants", "forms"].filter((key) => sent[key])) {
    field[key] = [];
    for (const inner of sent[key]) field[key].push(readField(inner, anchors));
  }
  return field;
}

/**
 * What stands in for a definition where there is none.
 * @param {string} name
 * @returns {Definition}
 */
export function unknown(name) {
  const description = "The tool does not define this. Clear it to leave it out.";
  return { name, label: name, description, type: "any", constraints: {}, source: null };
}

/** @type {(a: Definition, b: Definition) => boolean} */
export const isSame = (a, b) => compact(a.source) === compact(b.source);

/** @param {Definition} field */
export const isNumeric = ({ type }) => type === "integer" || type === "float";

/**
 * @param {Definition} field
 * @param {Json | undefined} value
 */
export const variantOf = ({ variants, tag = "" }, value) =>
  value instanceof Map ? variants?.find((it) => it.name === value.get(tag)) : undefined;

/**
 * Whether the field's own control can hold the value. Whether it is valid is the server's to say.
 * @param {Definition} field
 * @param {Json} value
 * @returns {boolean}
 */
export function holds(field, value) {
  if (field.type === "any") return true;
  if (field.type === "null") return value === null;
  if (field.forms) return field.forms.some((form) => holds(form, value));
  if (field.variants) return variantOf(field, value) !== undefined;
  if (field.type === "map") return value instanceof Map;
  if (field.type === "list") return Array.isArray(value);
  if (field.type === "boolean") return typeof value === "boolean";
  if (value instanceof Numeral) return isNumeric(field) || field.type.startsWith("entity");
  return typeof value === "string" && !isNumeric(field);
}

/**
 * @param {Definition} field
 * @returns {boolean}
 */
export function hasSecret(field, seen = new Set()) {
  if (seen.has(field)) return false;
  seen.add(field);
  const inner = [field.items, field.values, field.fields, field.variants, field.forms].flat();
  return field.sensitive || inner.some((it) => it && hasSecret(it, seen));
}

/**
 * The type, for a reader.
 * @param {Definition} field
 * @returns {string}
 */
export function typeName({ type, items, values, fields, constraints }) {
  if (items) return `list of ${typeName(items)}`;
  if (values && !fields) return `map of ${typeName(values)}`;
  return constraints.format ?? type;
}

/**
 * The limits, in words.
 * @param {Definition} field
 */
export function limits({ constraints: rules }) {
  /** @type {(min?: Numeral, max?: Numeral, unit?: string) => string | undefined} */
  const range = (min, max, unit) => {
    const noun = unit ? ` ${unit}${String(max ?? min) === "1" ? "" : "s"}` : "";
    if (min && max) return `${min} to ${max}${noun}`;
    return (min && `at least ${min}${noun}`) ?? (max && `at most ${max}${noun}`);
  };
  return [
    range(rules.min, rules.max),
    rules.exclusive_min && `more than ${rules.exclusive_min}`,
    rules.exclusive_max && `less than ${rules.exclusive_max}`,
    rules.multiple_of && `a multiple of ${rules.multiple_of}`,
    range(rules.min_length, rules.max_length, "character"),
    range(rules.min_items, rules.max_items, "item"),
    rules.unique ? "no repeats" : undefined,
    ...(rules.patterns ?? []).map((pattern) => `matches ${pattern}`),
  ].filter((it) => it !== undefined);
}
