// The page around a tool, and the address that says which one is shown.

import * as api from "./api.js";
import { button, fill, h, messageOf } from "./dom.js";
import { compact } from "./json.js";
import { ToolList } from "./list.js";
import { Workbench } from "./workbench.js";

/** @import { Tool } from "./definition.js" */

/** How many tools keep their inputs and results after they are left. */
const KEPT = 20;

function address() {
  const parts = new URLSearchParams(location.hash.slice(1));
  return { id: parts.get("tool") ?? "", invoker: parts.get("invoker") || api.EXPLORER };
}

/** @type {(id: string, invoker: string) => string} */
function linkTo(id, invoker) {
  const parts = new URLSearchParams(id ? { tool: id } : {});
  if (invoker !== api.EXPLORER) parts.set("invoker", invoker);
  return `#${parts}`;
}

/** @type {(title: string, ...text: (string | Node)[]) => HTMLElement} */
const notice = (title, ...text) =>
  h("div", { class: "notice" }, h("h1", { tabindex: "-1" }, title), h("p", {}, ...text));

/** @param {Tool} content A prompt or a resource, which the page describes but does not run. */
function summary({ role, label, description, uri, inputs }) {
  const node = notice(label, description);
  if (uri) node.append(h("p", {}, h("code", {}, uri)));
  for (const input of inputs) {
    node.append(h("p", {}, h("code", {}, input.name), ": ", input.description));
  }
  node.append(h("p", {}, `To try this ${role}, use an MCP client.`));
  return node;
}

/** @param {Tool} tool What a workbench cannot follow: the tool was replaced by another. */
const outline = ({ label, description, operation, destructive, permission, inputs }) =>
  compact([label, description, operation, destructive, permission, inputs.map((it) => it.name)]);

export class Shell {
  #catalog;
  /** Whose catalog that is. */
  #invoker = api.EXPLORER;
  #loading = { invoker: api.EXPLORER, request: new AbortController() };
  /** @type {Map<string, Workbench>} The one shown last comes last. */
  #benches = new Map();
  /** @type {Workbench | undefined} */
  #bench;
  #list = new ToolList();
  #picker = h("select", { id: "invoker" });
  #back = h("a", { class: "back" }, "‹ All tools");
  #content = h("div");
  #main = h("main", {}, this.#back, this.#content);

  /**
   * @param {api.Catalog} catalog The explorer's own.
   * @param {() => void} signOut
   */
  constructor(catalog, signOut) {
    this.#catalog = catalog;
    this.#picker.append(...catalog.invokers.map((id) => new Option(id)));
    this.#picker.addEventListener("change", () => {
      location.hash = linkTo(address().id, this.#picker.value);
    });
    const label = h("label", { for: "invoker" }, "View as");
    const top = h(
      "header",
      { class: "top" },
      h(
        "div",
        { class: "brand" },
        h("strong", {}, catalog.program),
        h("span", {}, "tool explorer"),
      ),
      catalog.invokers.length > 0 && h("div", { class: "view-as" }, label, this.#picker),
      h("span", { class: "caller", title: "You are calling as" }, catalog.caller),
      api.hasCredential() && button("Sign out", signOut, { class: "small" }),
    );
    this.node = h("div", { class: "shell" }, top, this.#list.node, this.#main);
    this.#list.show(catalog.tools, (id) => linkTo(id, api.EXPLORER));
    // Not on the form alone: opening a tool or choosing an invoker leaves the focus outside it.
    this.node.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      if (event.defaultPrevented || event.target instanceof HTMLAnchorElement) return;
      event.preventDefault();
      if (!this.#main.inert) this.#content.querySelector("form")?.requestSubmit();
    });
  }

  focusSearch() {
    this.#list.search.focus();
  }

  /**
   * @param {string} invoker
   * @returns {Promise<boolean>} Whether this is still the newest request.
   */
  async #load(invoker) {
    this.#loading.request.abort();
    this.#loading = { invoker, request: new AbortController() };
    const { signal } = this.#loading.request;
    try {
      const catalog = await api.catalog(invoker, signal);
      if (signal.aborted) return false;
      this.#catalog = catalog;
      this.#invoker = invoker;
      this.#list.show(catalog.tools, (id) => linkTo(id, invoker));
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      throw error;
    }
  }

  /** Shows what the address names. */
  async follow() {
    const { id, invoker } = address();
    const { hash } = location;
    if (this.#loading.invoker !== invoker) this.#loading.request.abort();
    this.#picker.value = invoker;
    this.#back.href = linkTo("", invoker);
    // A tool that is not listed may be new.
    const isListed = !id || this.#catalog.tools.some((it) => it.id === id);
    const mustLoad = invoker !== this.#invoker || !isListed;
    this.#main.inert = mustLoad;
    try {
      if (mustLoad && !((await this.#load(invoker)) && location.hash === hash)) return;
    } catch (error) {
      if (location.hash !== hash) return;
      const way = h("a", { href: linkTo(id, api.EXPLORER) }, "View as explorer");
      this.#back.href = linkTo("", api.EXPLORER);
      return this.#present(notice(`Cannot view as ${invoker}`, messageOf(error), h("br"), way));
    }

    const tool = this.#catalog.tools.find((it) => it.id === id);
    document.title = [tool?.label, this.#catalog.program ?? "Tools"].filter(Boolean).join(" · ");
    const left = this.#bench?.declared.id;
    if (tool) this.#present(tool.role ? summary(tool) : this.#open(tool).node);
    else if (id) {
      this.#present(notice("No such tool", `${id} is not offered to you as ${invoker}.`));
    } else {
      const keys = [h("kbd", {}, "/"), " searches, and ", h("kbd", {}, "Ctrl+Enter"), " runs."];
      this.#present(notice("Choose a tool", "See what it takes, and try it. ", ...keys), false);
      if (left) this.#list.select(left)?.focus();
    }
    this.#list.select(id)?.scrollIntoView({ block: "nearest" });
  }

  /** @param {HTMLElement} node */
  #present(node, isOpen = true) {
    this.#main.inert = false;
    this.node.classList.toggle("open", isOpen);
    fill(this.#content, node);
    this.#main.scrollTop = 0;
    if (isOpen && document.activeElement !== this.#picker) node.querySelector("h1")?.focus();
  }

  /** @param {Tool} tool */
  #open(tool) {
    const key = linkTo(tool.id, this.#invoker);
    let bench = this.#benches.get(key);
    if (!bench || outline(bench.declared) !== outline(tool)) {
      bench = new Workbench(tool, this.#invoker, this.#catalog, () => this.#reload());
    }
    this.#benches.delete(key);
    this.#benches.set(key, bench);
    if (this.#benches.size > KEPT) this.#benches.delete([...this.#benches.keys()][0]);

    // The same inputs under another invoker are what there is to compare.
    if (this.#bench !== bench && this.#bench?.declared.id === tool.id) {
      bench.form.adopt(this.#bench.form);
    }
    this.#bench = bench;
    bench.refresh();
    return bench;
  }

  #reload() {
    this.#bench?.refresh();
    // A failure leaves the list as it was; the next call will tell of it.
    if (!this.#main.inert) this.#load(this.#invoker).catch(() => {});
  }
}
