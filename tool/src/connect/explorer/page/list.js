// The searchable list of tools, prompts and resources.

import { counted, fill, h, paged } from "./dom.js";
import { badges } from "./widgets.js";

/** @import { Tool } from "./definition.js" */

/** @param {Tool} tool */
const wordsOf = ({ id, label, description, uri, operation, destructive, permission }) =>
  [id, label, description, uri, operation, destructive ? "destructive" : "", permission]
    .join(" ")
    .toLowerCase();

export class ToolList {
  /** @type {{tool: Tool, words: string}[]} */
  #entries = [];
  /** @type {(id: string) => string} */
  #linkTo = () => "";
  #current = "";
  #count = h("p", { class: "count", role: "status" });
  #list = h("div", { class: "scroll" });
  search = h("input", {
    type: "search",
    placeholder: "Search tools",
    "aria-label": "Search tools",
    "aria-keyshortcuts": "/",
    autocomplete: "off",
    spellcheck: "false",
  });
  node = h(
    "nav",
    { "aria-label": "Tools" },
    h("div", { class: "search" }, this.search, h("kbd", { "aria-hidden": "true" }, "/")),
    this.#count,
    this.#list,
  );

  constructor() {
    this.search.addEventListener("input", () => {
      this.#draw();
      this.#list.scrollTop = 0;
    });
    this.node.addEventListener("keydown", (event) => {
      /** @type {HTMLElement[]} */
      const stops = [this.search, ...this.#links()];
      const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.key === "Enter" && at === 0) stops[1]?.click();
      else if (step) (at < 0 ? stops.at(-1) : stops[at + step])?.focus();
      else return;
      event.preventDefault();
    });
  }

  #links() {
    return [...this.#list.querySelectorAll("a")];
  }

  /**
   * @param {Tool[]} tools
   * @param {(id: string) => string} linkTo
   */
  show(tools, linkTo) {
    this.#entries = tools.map((tool) => ({ tool, words: wordsOf(tool) }));
    this.#linkTo = linkTo;
    this.#draw();
  }

  /**
   * The list is one stop for Tab, however long it is. The arrows move within it.
   * @param {string} id
   */
  select(id) {
    this.#current = id;
    const links = this.#links();
    const current = links.find((it) => it.dataset.id === id);
    for (const link of links) {
      link.ariaCurrent = link === current ? "page" : null;
      link.tabIndex = link === (current ?? links[0]) ? 0 : -1;
    }
    return current;
  }

  #draw() {
    const query = this.search.value.toLowerCase().trim();
    const wanted = query.split(/\s+/);
    const found = this.#entries.filter(({ words }) => wanted.every((it) => words.includes(it)));
    /** @param {Tool} tool */
    const rank = ({ id, label }) =>
      id === query ? 0 : `${id} ${label}`.toLowerCase().includes(query) ? 1 : 2;
    const tools = found.map((it) => it.tool).sort((a, b) => rank(a) - rank(b));

    /** @param {Tool} tool */
    const item = (tool) => {
      const { id, label, description } = tool;
      const link = { href: this.#linkTo(id), title: description, tabindex: "-1", "data-id": id };
      return h("li", {}, h("a", link, h("span", { class: "name" }, label), badges(tool)));
    };
    const list = h("ul");
    fill(this.#list, list, paged(list, tools, item, 200));
    const all = ["tool", "prompt", "resource"]
      .flatMap((role) => {
        const { length } = this.#entries.filter(({ tool }) => (tool.role ?? "tool") === role);
        return length > 0 || role === "tool" ? [counted(length, role)] : [];
      })
      .join(", ");
    this.#count.textContent = query ? `${found.length.toLocaleString("en")} of ${all}` : all;
    this.select(this.#current);
  }
}
