// The controls for values that hold others.

import { holds, unknown, variantOf } from "./definition.js";
import { button, fill, focusWithin, h } from "./dom.js";
import { Field, Unreadable } from "./field.js";
import { json } from "./scalars.js";

/** @import { Json } from "./json.js" */
/** @import { Definition } from "./definition.js" */
/** @import { MakeEditor, Scope } from "./field.js" */

/**
 * A field for each definition, and one for each key that has none, so that nothing is lost.
 * @param {Definition[]} definitions
 * @param {Json | undefined} value
 * @param {Scope} scope
 */
export function fieldsOf(definitions, value, scope) {
  const entries = value instanceof Map ? value : new Map();
  const strays = [...entries.keys()].filter((key) => !definitions.some((it) => it.name === key));
  const all = [...definitions, ...strays.map(unknown)];
  return new Map(all.map((it) => [it.name, new Field(it, entries.get(it.name), scope)]));
}

/** @param {Map<string, Field>} fields */
export function valuesOf(fields) {
  /** @type {Map<string, Json>} */
  const values = new Map();
  for (const [name, field] of fields) {
    const value = field.get();
    if (value !== undefined) values.set(name, value);
  }
  return values;
}

/** @type {MakeEditor} */
function openMap(definition, value, scope) {
  const listed = definition.fields ?? [];
  const entries = value instanceof Map ? [...value] : [];
  /** @param {[string, Json]} entry */
  const isOther = ([key]) => !!definition.values && !listed.some((it) => it.name === key);
  const fields = fieldsOf(listed, new Map(entries.filter((it) => !isOther(it))), scope);
  const label = `other keys of ${definition.label}`;
  const others =
    definition.values &&
    collection({ ...definition, label }, new Map(entries.filter(isOther)), scope);
  const nodes = [...fields.values()].map((it) => it.node);
  const node = h("div", { class: "nested" }, ...nodes, others?.node);
  const get = () => {
    const values = valuesOf(fields);
    const more = others?.get();
    for (const [key, content] of more instanceof Map ? more : []) {
      if (values.has(key)) throw new Error(`the key ${key} is there twice`);
      values.set(key, content);
    }
    return values;
  };
  return { node, get, child: (key) => fields.get(key) ?? others?.child?.(key) };
}

/**
 * An optional map stays folded until it is wanted, which also ends one that contains itself.
 * @type {MakeEditor}
 */
export function map(definition, value, scope) {
  if (definition.required && !definition.repeats) return openMap(definition, value, scope);
  let inner = value === undefined ? undefined : openMap(definition, value, scope);
  const node = h("div");
  const toggle = () => {
    inner = inner ? undefined : openMap(definition, undefined, scope);
    draw();
    focusWithin(node);
    scope.changed();
  };
  const draw = () => {
    const verb = inner ? "Leave out" : "Fill in";
    const label = `${verb} ${definition.label}`;
    fill(node, inner?.node, button(verb, toggle, { class: "small", "aria-label": label }));
  };
  draw();
  return { node, get: () => inner?.get(), child: (key) => inner?.child?.(key) };
}

/**
 * A list, or a map with free keys: rows that can be added and removed.
 * @type {MakeEditor}
 */
export function collection(definition, value, scope) {
  const { label, items, values, constraints } = definition;
  const item = items ?? values ?? unknown("");
  // A key's control would drop a line break.
  if (value instanceof Map && /[\r\n]/.test([...value.keys()].join())) {
    return json(definition, value, scope);
  }
  /** @type {{field: Field, key?: HTMLInputElement, remove: HTMLElement}[]} */
  const rows = [];
  const body = h("div", { class: "rows" });

  const renumber = () => {
    for (const [index, { field, key, remove }] of rows.entries()) {
      field.rename(`${label} ${index + 1}`);
      key?.setAttribute("aria-label", `Key of ${label} ${index + 1}`);
      remove.setAttribute("aria-label", `Remove ${label} ${index + 1}`);
    }
    add.disabled = rows.length >= Number(constraints.max_items ?? Infinity);
  };
  /** @type {(name: string, content: Json | undefined) => HTMLElement} */
  const append = (name, content) => {
    // A row is there because it is wanted, so it is not folded.
    const unfolded = { ...item, label, required: true, repeats: undefined };
    const field = new Field(unfolded, content, scope, "row");
    const key = values && h("input", { class: "key", placeholder: "key", value: name });
    const drop = () => {
      rows.splice(rows.indexOf(row), 1);
      node.remove();
      renumber();
      add.focus();
      scope.changed();
    };
    const row = { field, key, remove: button("×", drop, { class: "remove" }) };
    const node = h("div", { class: "row" }, key, field.node, row.remove);
    rows.push(row);
    body.append(node);
    return node;
  };
  const grow = () => {
    const node = append("", undefined);
    renumber();
    focusWithin(node);
    scope.changed();
  };
  const add = button("Add", grow, { class: "small", "aria-label": `Add to ${label}` });
  if (value instanceof Map) for (const [name, content] of value) append(name, content);
  if (Array.isArray(value)) for (const content of value) append("", content);
  renumber();

  const get = () => {
    if (!rows.length) return undefined;
    // A blank row is still sent, so that a violation's index is that of its row.
    if (items) return rows.map(({ field }) => field.getOrBlank());
    const entries = new Map();
    for (const { field, key } of rows) {
      if (entries.has(key?.value)) throw new Unreadable(field, "this key is there twice");
      entries.set(key?.value, field.getOrBlank());
    }
    return entries;
  };
  /** @param {string} step */
  const child = (step) =>
    (items ? rows[Number(step)] : rows.find(({ key }) => key?.value === step))?.field;
  return { node: h("div", {}, body, add), get, child };
}

/**
 * A tagged map: its variant, and then that variant's fields.
 * @type {MakeEditor}
 */
export function tagged(definition, value, scope) {
  const { variants = [], tag = "" } = definition;
  const control = h("select", {}, new Option(definition.required ? "Choose…" : "Left out", ""));
  control.append(...variants.map((it) => new Option(it.label || it.name, it.name)));
  control.value = variantOf(definition, value)?.name ?? "";
  const body = h("div");

  /** @param {Json | undefined} content */
  const open = (content) => {
    const variant = variants[control.selectedIndex - 1];
    const fields = variant?.fields?.filter((it) => it.name !== tag) ?? [];
    const rest = new Map(content instanceof Map ? content : []);
    rest.delete(tag);
    const opened = fieldsOf(fields, rest, {
      ...scope,
      isSecret: scope.isSecret || !!variant?.sensitive,
    });
    const nodes = [...opened.values()].map((it) => it.node);
    fill(
      body,
      h("p", { class: "help" }, variant?.description),
      h("div", { class: "nested" }, ...nodes),
    );
    return opened;
  };
  let fields = open(value);
  control.addEventListener("input", () => {
    fields = open(undefined);
  });
  return {
    node: h("div", {}, control, body),
    control,
    get: () => (control.value ? new Map([[tag, control.value], ...valuesOf(fields)]) : undefined),
    child: (key) => fields.get(key),
  };
}

/**
 * A mixed input. The form only picks the control: the server decides by the value.
 * @type {MakeEditor}
 */
export function mixed({ forms = [], label }, value, scope) {
  const picker = h("select", { "aria-label": `Form of ${label}` });
  picker.append(...forms.map((it) => new Option(it.label || it.type)));
  const fitting = value === undefined ? [] : forms.filter((it) => holds(it, value));
  // What might be a secret is shown as one.
  const first = fitting.find((it) => it.sensitive) ?? fitting[0] ?? forms[0];
  picker.selectedIndex = forms.indexOf(first);

  /** @param {Json | undefined} content */
  const open = (content) => {
    const form = forms[picker.selectedIndex];
    const named = { ...form, label: `${label} as ${form.label || form.type}`, required: false };
    return new Field(named, content, scope, "form");
  };
  let field = open(value);
  picker.addEventListener("input", () => {
    const old = field.node;
    field = open(undefined);
    old.replaceWith(field.node);
  });
  const node = h("div", { class: "row mixed" }, picker, field.node);
  return { node, get: () => field.get(), child: (key) => field.child(key) };
}
