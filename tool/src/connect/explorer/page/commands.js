// A call as a command for a POSIX shell.

import { bodyOf, EXPLORER, hasCredential, urlOf } from "./api.js";
import { hasSecret, variantOf } from "./definition.js";
import { compact, Numeral } from "./json.js";

/** @import { Json } from "./json.js" */
/** @import { Definition, Tool } from "./definition.js" */

/** Sets off a variable's name within JSON, which itself never has a raw control character. */
const MARK = "\0";

/** @param {string} word */
const quote = (word) =>
  /^[\w./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

/**
 * JSON as one word. `:?` stops the command while a variable is not set.
 * @param {string} json
 */
function jsonWord(json) {
  // What a terminal would obey or hide is spelt out.
  const visible = json.replace(/[\u007f-\u009f\u200b-\u200f\u2028-\u202e\u2066-\u2069]/g, (it) => {
    return `\\u${it.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
  const parts = visible.split(MARK);
  return parts.map((part, index) => (index % 2 ? `"\${${part}:?}"` : quote(part))).join("");
}

/**
 * The inputs as JSON, with a shell variable in place of each sensitive value. Near a secret, what
 * has no definition is replaced too, since it may be that secret, misspelt.
 * @param {Definition[]} inputs
 * @param {Map<string, Json>} values
 */
function withoutSecrets(inputs, values) {
  /** @type {string[]} */
  const variables = [];
  /** @param {string} path */
  const variable = (path) => {
    const stem = `INPUT${path.toUpperCase().replace(/[^A-Z0-9]+/g, "_")}`;
    let name = stem;
    for (let n = 2; variables.includes(name); n++) name = `${stem}_${n}`;
    variables.push(name);
    return new Numeral(MARK + name + MARK);
  };

  /** @type {(value: Json, field: Definition | undefined, path: string) => Json} */
  const mask = (value, field, path) => {
    if (field && !hasSecret(field)) return value;
    if (!field || field.sensitive) return variable(path);
    if (field.items && Array.isArray(value)) {
      return value.map((it, index) => mask(it, field.items, `${path}_${index}`));
    }
    const shape = field.variants ? variantOf(field, value) : field;
    if (!(value instanceof Map) || !shape || shape.sensitive || shape.forms || shape.items) {
      return variable(path);
    }
    if (!hasSecret(shape)) return value;
    /** @type {(entry: [string, Json]) => [string, Json]} */
    const entry = ([key, it]) => {
      const inner = shape.values ?? shape.fields?.find(({ name }) => name === key);
      return [key, key === field.tag ? it : mask(it, inner, `${path}_${key}`)];
    };
    return new Map([...value].map(entry));
  };
  const root = { name: "", label: "", type: "map", fields: inputs, constraints: {}, source: null };
  return { json: compact(mask(values, root, "")), variables };
}

/**
 * @typedef {{program: string, tool: Tool, invoker: string, values: Map<string, Json>}} Subject
 * @typedef {{text: string, notes: (string | false | null)[]}} Command
 */

/** @param {string[]} variables */
const variablesNote = (variables) =>
  variables.length > 0 &&
  `Sensitive values are not copied: set ${variables.join(", ")} to their JSON.`;

/** @type {(subject: Subject) => Command} */
export function commandLine({ program, tool, invoker, values }) {
  const { json, variables } = withoutSecrets(tool.inputs, values);
  const words = [quote(program), "run", quote(tool.id), "--input", jsonWord(json)];
  if (invoker !== EXPLORER) words.push("--invoker", quote(invoker));
  const grant = tool.permission && `It needs --grant ${quote(tool.permission)}.`;
  return { text: words.join(" "), notes: [variablesNote(variables), grant] };
}

/** @type {(subject: Subject) => Command} */
export function curl({ tool, invoker, values }) {
  const { json, variables } = withoutSecrets(tool.inputs, values);
  const lines = [
    `curl -sS ${quote(urlOf("run"))}`,
    hasCredential() && `-H "Authorization: Bearer \${TOOL_EXPLORER_SECRET:?}"`,
    "-H 'Content-Type: application/json'",
    `--data-raw ${jsonWord(bodyOf({ tool: tool.id, invoker, inputs: json }))}`,
  ];
  const notes = [
    hasCredential() && "Set TOOL_EXPLORER_SECRET to your key.",
    variablesNote(variables),
    tool.destructive && 'It only asks, until you add "confirmed":true.',
  ];
  return { text: lines.filter(Boolean).join(" \\\n  "), notes };
}
