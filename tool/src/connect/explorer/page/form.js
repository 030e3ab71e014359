// A tool's inputs, as a form or as raw JSON.

import { hasSecret, holds, isSame } from "./definition.js";
import { button, fill, h, messageOf, newId } from "./dom.js";
import { Field, Unreadable } from "./field.js";
import { compact, Numeral, parse, pretty } from "./json.js";
import { fieldsOf, valuesOf } from "./structures.js";

/** @import { Json } from "./json.js" */
/** @import { Definition } from "./definition.js" */
/** @import { Violation } from "./api.js" */

/**
 * The steps of a path such as `lines[0].stock["a b"]`.
 * @param {string} path
 */
function steps(path) {
  const all = path.matchAll(/\[(\d+)\]|\[("(?:[^"\\]|\\.)*")\]|([^.[]+)/g);
  return [...all].map(([, index, key, name]) => index ?? name ?? String(JSON.parse(key)));
}

/** @template T @param {() => T} read */
function unlessUnreadable(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/**
 * What is left of a value once its definition has changed. One of another type is of no use.
 * @type {(value: Json | undefined, from: Definition, to: Definition) => Json | undefined}
 */
function carried(value, from, to) {
  // It would be shown, and copied.
  if (hasSecret(from) && !hasSecret(to)) return undefined;
  if (value === undefined || value === null || holds(to, value)) return value;
  // Digits that were typed before the type was known may have been meant as text.
  const isText = from.type === "any" && value instanceof Numeral && holds(to, value.text);
  return isText ? value.text : undefined;
}

export class Form {
  #definitions;
  #scope;
  /** @type {Map<string, Field>} */
  #fields = new Map();
  /** @type {Set<Field>} */
  #marked = new Set();
  /** @type {Violation[]} Those of the last call, until an input is changed. */
  #violations = [];
  #isRaw = false;
  /** Until an edit, the values belong together, and it is the definitions that are behind. */
  #isEdited = false;
  #list = h("div", { class: "fields" });
  #problem = h("p", { class: "problem", id: newId(), role: "alert" });
  #raw = h("textarea", {
    class: "code raw",
    spellcheck: "false",
    // It may hold a secret, which the browser should not keep with its history.
    autocomplete: "off",
    "aria-label": "Inputs as JSON",
    "aria-describedby": this.#problem.id,
  });
  #modes = ["Form", "JSON"].map((name) => button(name, () => this.#switch(name === "JSON")));

  /**
   * @param {Definition[]} definitions
   * @param {() => void} changed
   */
  constructor(definitions, changed) {
    this.#definitions = definitions;
    const edited = () => {
      this.#violations = [];
      this.#isEdited = true;
      changed();
    };
    this.#scope = { changed: edited, isSecret: false };
    const modes = { class: "segments", role: "group", "aria-label": "Edit the inputs as" };
    const bar = h("div", { class: "bar" }, h("h2", {}, "Inputs"), h("div", modes, ...this.#modes));
    this.node = h("div", {}, bar, this.#list, this.#raw, this.#problem);
    this.node.addEventListener("input", edited);
    // A waiting definition is applied after a click, which would miss a button that moved.
    this.#list.addEventListener("focusout", () => {
      const apply = () => setTimeout(() => this.narrow(this.#definitions));
      if (document.querySelector(":active")) addEventListener("pointerup", apply, { once: true });
      else apply();
    });
    this.#set(new Map());
  }

  /** @param {Map<string, Json>} values */
  #set(values) {
    this.#isEdited = false;
    this.#fields = fieldsOf(this.#definitions, values, this.#scope);
    const nodes = [...this.#fields.values()].map((it) => it.node);
    fill(this.#list, ...nodes, !nodes.length && h("p", { class: "quiet" }, "It takes no inputs."));
    this.#raw.value = pretty(values);
    this.#list.hidden = this.#isRaw;
    this.#raw.hidden = !this.#isRaw;
    for (const [index, mode] of this.#modes.entries()) {
      mode.setAttribute("aria-pressed", String(index === Number(this.#isRaw)));
    }
  }

  /**
   * Takes the inputs of the same tool under another invoker. One that only either has stays where
   * it is: elsewhere it would be refused, and would not be known to be sensitive.
   * @param {Form} other
   */
  adopt(other) {
    const [own, theirs] = [this.peek(), other.peek()];
    const values = new Map(own);
    for (const name of [...own.keys(), ...theirs.keys()]) {
      const [here, there] = [this, other].map((form) =>
        form.#definitions.some((it) => it.name === name),
      );
      if (here !== there) continue;
      const value = theirs.get(name);
      if (value === undefined) values.delete(name);
      else values.set(name, value);
    }
    // Otherwise what is half typed would be lost by a look at another invoker.
    if (compact(values) !== compact(own)) this.#set(values);
  }

  /** @param {boolean} isRaw */
  #switch(isRaw) {
    const values = isRaw === this.#isRaw ? undefined : this.read()?.values;
    if (!values) return;
    this.#isRaw = isRaw;
    this.#set(values);
  }

  #values() {
    if (!this.#isRaw) return valuesOf(this.#fields);
    const values = parse(this.#raw.value.trim() || "{}");
    if (values instanceof Map) return values;
    throw new Error("The inputs must be a JSON object.");
  }

  /** The inputs and their JSON; or nothing, after showing why they cannot be read. */
  read() {
    this.mark([]);
    try {
      const values = this.#values();
      return { values, json: (this.#isRaw && this.#raw.value.trim()) || compact(values) };
    } catch (error) {
      if (error instanceof Unreadable) {
        this.#marked.add(error.field);
        error.field.complain(error.message);
        error.field.focus();
      } else {
        this.#problem.textContent = messageOf(error);
        this.#raw.focus();
      }
      return undefined;
    }
  }

  /** @returns {Map<string, Json>} The inputs that can be read so far. */
  peek() {
    if (this.#isRaw) return unlessUnreadable(() => this.#values()) ?? new Map();
    const readable = [...this.#fields].filter(([, it]) => unlessUnreadable(() => [it.get()]));
    return valuesOf(new Map(readable));
  }

  /**
   * Replaces only the fields whose definitions changed, and none that is being typed in.
   * @param {Definition[]} definitions
   */
  narrow(definitions) {
    this.#definitions = definitions;
    for (const definition of definitions) {
      const old = this.#fields.get(definition.name);
      if (!old || old.definition === definition || isSame(old.definition, definition)) continue;
      const read = unlessUnreadable(() => [old.get()]);
      const hasFocus = old.node.contains(document.activeElement);
      const value = read?.[0];
      if (!read || (hasFocus && value !== undefined)) continue;
      const kept = this.#isEdited ? carried(value, old.definition, definition) : value;
      const field = new Field(definition, kept, this.#scope);
      this.#fields.set(definition.name, field);
      old.node.replaceWith(field.node);
      if (hasFocus) field.focus();
      if (this.#violations.length) this.mark(this.#violations);
      if (kept !== value) this.#scope.changed();
    }
  }

  /**
   * Shows each violation at its field, or at the nearest one that holds it.
   * @param {Violation[]} violations
   * @returns {Field | undefined} The topmost of them.
   */
  mark(violations) {
    this.#violations = violations;
    for (const field of this.#marked) field.complain("");
    this.#marked.clear();
    const unplaced = [];
    for (const { path, message } of violations) {
      const [name, ...rest] = steps(path);
      let field = this.#isRaw ? undefined : this.#fields.get(name);
      while (field && rest.length && field.child(rest[0])) field = field.child(rest.shift() ?? "");
      const text = path && (!field || rest.length) ? `${path}: ${message}` : message;
      if (field) {
        this.#marked.add(field);
        field.complain(text);
      } else unplaced.push(text);
    }
    this.#problem.textContent = unplaced.join("\n");
    /** @type {(a: Field, b: Field) => number} */
    const byPlace = (a, b) =>
      a.node.compareDocumentPosition(b.node) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
    return [...this.#marked].sort(byPlace)[0];
  }
}
