// Elements are made here, from text nodes only, so no value can become markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | boolean | undefined>} [attributes]
 * @param {Child[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @param {string} text
 * @param {() => unknown} action
 * @param {Record<string, string | boolean | undefined>} [attributes]
 */
export function button(text, action, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, text);
  element.addEventListener("click", action);
  return element;
}

let ids = 0;
export const newId = () => `id${++ids}`;

/** @param {Element} element */
export function focusWithin(element) {
  for (const selector of ["input, select, textarea", "button"]) {
    const all = /** @type {HTMLElement[]} */ ([...element.querySelectorAll(selector)]);
    const shown = all.find((it) => !it.closest("[hidden]"));
    if (shown) return shown.focus();
  }
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Fills `parent` with the first items, since laying out thousands would stall the page.
 * @template Item
 * @param {Element} parent
 * @param {Item[]} items
 * @param {(item: Item) => Node} render
 * @returns The button that adds more, which is hidden once all are there.
 */
export function paged(parent, items, render, size = 100) {
  let shown = 0;
  const add = () => {
    parent.append(...items.slice(shown, shown + size).map(render));
    shown += size;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${(items.length - shown).toLocaleString("en")} left)`;
  };
  const more = button("", add, { class: "more" });
  add();
  return more;
}
