// One input: its label, its control, its help and its violations.

import { holds, isNumeric, limits, typeName } from "./definition.js";
import { button, fill, focusWithin, h, messageOf, newId } from "./dom.js";
import { compact, plain } from "./json.js";
import { json, scalar } from "./scalars.js";
import { collection, map, mixed, tagged } from "./structures.js";

/** @import { Json } from "./json.js" */
/** @import { Definition } from "./definition.js" */

/**
 * @typedef {object} Editor
 * @property {HTMLElement} node
 * @property {HTMLElement} [control] What the label names. Without one, it names a group.
 * @property {() => Json | undefined} get `undefined` is left out.
 * @property {(step: string) => Field | undefined} [child]
 *
 * @typedef {{changed: () => void, isSecret: boolean}} Scope
 * @typedef {(definition: Definition, value: Json | undefined, scope: Scope) => Editor} MakeEditor
 */

/** What is in a control cannot be made into a value. */
export class Unreadable extends Error {
  /**
   * @param {Field} field
   * @param {string} message
   */
  constructor(field, message) {
    super(message);
    this.field = field;
  }
}

/** @type {MakeEditor} */
function editorFor(definition, value, scope) {
  // JSON that does not suit the control stays JSON, so that switching views changes nothing.
  if (value !== undefined && !holds(definition, value)) return json(definition, value, scope);
  if (definition.constraints.choices) return scalar(definition, value, scope);
  if (definition.fields) return map(definition, value, scope);
  if (definition.items || definition.values) return collection(definition, value, scope);
  if (definition.variants) return tagged(definition, value, scope);
  if (definition.forms) return mixed(definition, value, scope);
  return scalar(definition, value, scope);
}

/**
 * What a blank control would hold, if blank did not mean left out.
 * @param {Definition} definition
 * @returns {Json | undefined}
 */
function emptyOf(definition) {
  if (definition.items) return [];
  if (definition.values && !definition.fields) return new Map();
  const isText = holds(definition, "") && !["any", "mixed"].includes(definition.type);
  return isText && !isNumeric(definition) && !definition.constraints.choices ? "" : undefined;
}

/** @param {Definition} definition */
function mayBeEmpty({ type, constraints: { min_length, min_items, format = "text", patterns } }) {
  const isLimited = Number(min_length ?? min_items ?? 0) > 0 || patterns;
  return !isLimited && format === "text" && !type.startsWith("entity");
}

/**
 * The type, after the name if the label does not give that away.
 * @param {Definition} definition
 */
function signature(definition) {
  const { name, label } = definition;
  const isEvident = label.toLowerCase() === name.toLowerCase().replaceAll("_", " ");
  return isEvident ? typeName(definition) : `${name}: ${typeName(definition)}`;
}

export class Field {
  #id = newId();
  #label = h("label", { id: `${this.#id}-label` });
  #body = h("div", { class: "editor" });
  #problem = h("p", { class: "problem", id: `${this.#id}-problem` });
  /** @type {{value: Json, word: string, toggle: HTMLElement}[]} */
  #specials = [];
  /** @type {Json | undefined} Null or an empty value, which is sent whatever the control holds. */
  #special;
  #scope;
  /** @type {Editor} */
  #editor;

  /**
   * @param {Definition} definition
   * @param {Json | undefined} value
   * @param {Scope} scope
   * @param {"row" | "form"} [style] Part of another field, with a label for screen readers only.
   */
  constructor(definition, value, scope, style) {
    this.definition = definition;
    this.#scope = { ...scope, isSecret: scope.isSecret || !!definition.sensitive };

    const empty = emptyOf(definition);
    const isEmpty = empty !== undefined && value !== undefined && compact(value) === compact(empty);
    if (empty !== undefined && style !== "row" && (isEmpty || (!style && mayBeEmpty(definition)))) {
      this.#offer(empty, "empty");
    }
    if (definition.nullable || (value === null && !style)) this.#offer(null, "null");

    const toggles = this.#specials.map((it) => it.toggle);
    const head = h(
      "div",
      { class: "head" },
      this.#label,
      !style && h("code", {}, signature(definition)),
      !style && definition.required && h("span", { class: "required" }, "required"),
      !style && definition.sensitive && h("span", { class: "required" }, "sensitive"),
      toggles.length > 0 && h("span", { class: "toggles" }, ...toggles),
    );
    const classes = ["field", style && "bare", this.#scope.isSecret && "secret"];
    const attributes = { class: classes.filter(Boolean).join(" ") };
    // Below a tall editor, these would seem to be about its last field.
    const isTall = ["list", "map"].includes(definition.type);
    const parts = [this.#body, this.#problem, this.#help()];
    this.node = h("div", attributes, head, ...(isTall ? parts.reverse() : parts));
    this.node.addEventListener("input", () => this.complain(""));
    this.rename(definition.label);
    this.#editor = this.#load(value);
  }

  /**
   * @param {Json} value
   * @param {string} word
   */
  #offer(value, word) {
    const press = () => {
      this.#force(this.#special === value ? undefined : value);
      this.complain("");
      this.#scope.changed();
    };
    this.#specials.push({ value, word, toggle: button(`send ${word}`, press, { class: "chip" }) });
  }

  /** @param {Json | undefined} special */
  #force(special) {
    this.#special = special;
    for (const { value, toggle } of this.#specials) {
      toggle.setAttribute("aria-pressed", String(value === special));
    }
    const { node } = this.#editor;
    node.hidden = special !== undefined;
    fill(
      this.#body,
      node,
      special !== undefined && h("code", { class: "forced" }, compact(special)),
    );
  }

  #help() {
    const { description, examples = [], default: fallback, depends_on = [] } = this.definition;
    const facts = [
      ...limits(this.definition),
      ...(fallback === undefined ? [] : [`default ${compact(fallback)}`]),
      ...(depends_on.length ? [`follows ${depends_on.join(", ")}`] : []),
    ];
    /** @param {Json} example */
    const offer = (example) => {
      const use = () => {
        this.#load(example);
        this.complain("");
        this.#scope.changed();
      };
      const label = `Use the example ${plain(example)}`;
      return button(plain(example), use, { class: "chip example", "aria-label": label });
    };
    return h(
      "p",
      { class: "help", id: `${this.#id}-help` },
      description && h("span", {}, `${description} `),
      facts.length > 0 && h("span", { class: "facts" }, facts.join(" · ")),
      facts.length > 0 && " ",
      ...examples.map(offer),
    );
  }

  /** @param {Json | undefined} value */
  #load(value) {
    const special = this.#specials.find(
      (it) => value !== undefined && compact(it.value) === compact(value),
    );
    this.#editor = editorFor(this.definition, special ? undefined : value, this.#scope);
    const { node, control } = this.#editor;
    if (control) {
      control.id = this.#id;
      control.setAttribute("aria-required", String(!!this.definition.required));
      this.#label.htmlFor = this.#id;
    } else {
      node.setAttribute("role", "group");
      node.setAttribute("aria-labelledby", this.#label.id);
    }
    (control ?? node).setAttribute("aria-describedby", `${this.#problem.id} ${this.#id}-help`);
    this.#force(special?.value);
    return this.#editor;
  }

  /** @param {string} label */
  rename(label) {
    this.#label.textContent = label;
    for (const { word, toggle } of this.#specials) {
      toggle.setAttribute("aria-label", `Send ${word} for ${label}`);
    }
  }

  /** @returns {Json | undefined} */
  get() {
    if (this.#special !== undefined) return this.#special;
    try {
      return this.#editor.get();
    } catch (error) {
      throw error instanceof Unreadable ? error : new Unreadable(this, messageOf(error));
    }
  }

  /** @returns {Json} The value of a row, which cannot be left out. */
  getOrBlank() {
    const value = this.get();
    return value === undefined ? (emptyOf(this.definition) ?? null) : value;
  }

  /** @param {string} step */
  child(step) {
    return this.#special === undefined ? this.#editor.child?.(step) : undefined;
  }

  /** @param {string} message Added to what is there, or empty to clear that. */
  complain(message) {
    const known = this.#problem.textContent;
    this.#problem.textContent = message && known ? `${known}\n${message}` : message;
    this.#editor.control?.setAttribute("aria-invalid", String(message !== ""));
  }

  focus() {
    focusWithin(this.#special === undefined ? this.#body : this.node);
  }
}
