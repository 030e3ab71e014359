// The controls for values that hold no others.

import { isNumeric } from "./definition.js";
import { h, messageOf } from "./dom.js";
import { compact, isNumeral, Numeral, parse, plain, pretty } from "./json.js";

/** @import { Json } from "./json.js" */
/** @import { Definition } from "./definition.js" */
/** @import { Editor, MakeEditor } from "./field.js" */

/** @type {Record<string, string>} */
const PLACEHOLDERS = {
  "date-time": "2030-01-31T09:30:00Z",
  email: "name@example.org",
  uri: "https://",
  uuid: "00000000-0000-0000-0000-000000000000",
};

/** @param {Definition} field */
function placeholder(field) {
  if (field.default !== undefined) return plain(field.default);
  if (field.type.startsWith("entity:")) return `${field.type.split(":").at(-1)} id`;
  return PLACEHOLDERS[field.constraints.format ?? ""];
}

/** @type {MakeEditor} */
export function scalar(field, value, scope) {
  if (field.constraints.choices || field.type === "boolean") return choice(field, value, scope);
  if (field.type === "any" || field.type === "null") return json(field, value, scope);

  const text = value === undefined ? "" : plain(value);
  const { format, min } = field.constraints;
  const isLong = format === "text" || text.includes("\n");
  const control = isLong ? h("textarea", { rows: "3" }) : h("input");
  if (control instanceof HTMLInputElement) {
    // Never `number` or `email`: a browser rewrites what is typed into those.
    control.type = scope.isSecret ? "password" : format === "date" ? "date" : "text";
    control.value = text;
    if (control.value !== text) control.type = "text";
    if (format === "email" || format === "uri") control.inputMode = format.replace("uri", "url");
    // A phone's keypad for numbers has no minus.
    if (isNumeric(field) && Number(min) >= 0) control.inputMode = "decimal";
  }
  return typed(control, text, value, placeholder(field), (now) => {
    // JSON has no `.5`.
    const digits = now.trim().replace(/(?<=^-?)\./, "0.");
    // What is no number is sent as text, for the server to refuse in its own words.
    return isNumeric(field) && isNumeral(digits) ? new Numeral(digits) : now;
  });
}

/** @type {MakeEditor} */
export function json(field, value) {
  const control = h("textarea", { class: "code", rows: "1" });
  const hint = placeholder(field) ?? "JSON, or plain text";
  return typed(control, value === undefined ? "" : pretty(value), value, hint, (now) => {
    try {
      return parse(now);
    } catch (error) {
      if (/^\s*["[{]/.test(now)) throw new Error(`not JSON: ${messageOf(error)}`);
      return now;
    }
  });
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} control
 * @param {string} text
 * @param {Json | undefined} value
 * @param {string | undefined} hint
 * @param {(text: string) => Json} read
 * @returns {Editor}
 */
function typed(control, text, value, hint, read) {
  Object.assign(control, { value: text, placeholder: hint ?? "", spellcheck: false });
  control.setAttribute("autocomplete", "off");
  control.setAttribute("autocapitalize", "off");
  // A control changes line endings, so a value that was not edited is given back as it came.
  const untouched = control.value;
  const get = () => {
    if (control.validity.badInput) throw new Error("this date is not complete");
    if (control.value === "") return undefined;
    return control.value === untouched ? value : read(control.value);
  };
  return { node: control, control, get };
}

/** @type {MakeEditor} */
function choice(field, value) {
  const booleans = [true, false].map((it) => ({ value: it, label: String(it), description: "" }));
  const choices = [...(field.constraints.choices ?? booleans)];
  /** @param {Json} wanted */
  const indexOf = (wanted) => choices.findIndex((it) => compact(it.value) === compact(wanted));
  // A value that the live choices no longer have stays in sight, and is not silently dropped.
  if (value !== undefined && indexOf(value) < 0) {
    choices.push({ value, label: `${plain(value)} (not a choice)` });
  }

  const fallback = field.default === undefined ? undefined : choices[indexOf(field.default)];
  const none = choices.length ? (field.required ? "Choose…" : "Left out") : "There are no choices";
  const control = h("select", {}, new Option(fallback ? `Default: ${fallback.label}` : none, ""));
  for (const it of choices) control.append(new Option(it.label || plain(it.value), "chosen"));
  control.selectedIndex = value === undefined ? 0 : indexOf(value) + 1;

  const chosen = () => choices[control.selectedIndex - 1];
  const note = h("p", { class: "help" }, chosen()?.description);
  control.addEventListener("input", () => note.replaceChildren(chosen()?.description ?? ""));
  return { node: h("div", {}, control, note), control, get: () => chosen()?.value };
}
