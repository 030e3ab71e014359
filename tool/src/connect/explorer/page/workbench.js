// One tool, as one invoker sees it: fill it in, run it, copy it.

import * as api from "./api.js";
import { commandLine, curl } from "./commands.js";
import { button, fill, h, messageOf } from "./dom.js";
import { Form } from "./form.js";
import { schemas, subscribers } from "./inspect.js";
import { compact } from "./json.js";
import { ResultPane } from "./result.js";
import { agrees, badges, copy, tabs } from "./widgets.js";

/** @import { Tool } from "./definition.js" */

/** How long typing must pause before live choices are asked for, in milliseconds. */
const PAUSE = 150;

export class Workbench {
  /** @type {Tool | undefined} The live definition, unless the last request for it failed. */
  #tool;
  #invoker;
  #program;
  #wrote;
  #result;
  #tabs;
  #timer = 0;
  /** @type {{inputs: string, request: AbortController, done: Promise<void>} | undefined} */
  #narrowing;
  /** @type {AbortController | undefined} */
  #running;
  #schemas = h("div");
  #subscribers = h("div");
  #warning = h("p", { class: "problem", role: "alert" });
  #command = h("div", { class: "command", role: "status" });
  #run = h("button", { class: "primary", title: "Ctrl+Enter" }, "Run");
  #cancel = button("Cancel", () => this.#running?.abort(), { hidden: true });

  /**
   * @param {Tool} tool
   * @param {string} invoker
   * @param {api.Catalog} catalog
   * @param {() => void} wrote Told of a call that may have changed which tools there are.
   */
  constructor(tool, invoker, catalog, wrote) {
    this.declared = tool;
    this.#invoker = invoker;
    this.#program = catalog.program ?? "PROGRAM";
    this.#wrote = wrote;
    this.#result = new ResultPane(tool.outputs);
    this.form = new Form(tool.inputs, () => {
      fill(this.#command);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#narrow(), PAUSE);
    });

    /** @type {[string, HTMLElement][]} */
    const pages = [
      ["Result", this.#result.node],
      ["Schema", this.#schemas],
    ];
    if (catalog.invokers.length) pages.push(["Subscribers", this.#subscribers]);
    this.#tabs = tabs("About the call", pages);

    const title = h(
      "div",
      { class: "title" },
      h("h1", { tabindex: "-1" }, tool.label),
      h("code", {}, tool.id),
      badges(tool),
    );
    this.node = h(
      "article",
      {},
      h("header", {}, title, h("p", {}, tool.description)),
      h("div", { class: "panes" }, this.#inputs(), this.#tabs.node),
    );
  }

  #inputs() {
    const copies = h(
      "span",
      { class: "copies" },
      button("Copy command", () => this.#copy(commandLine), { class: "small" }),
      button("Copy curl", () => this.#copy(curl), { class: "small" }),
    );
    const actions = h("div", { class: "actions" }, this.#run, this.#cancel, copies);
    const attributes = { novalidate: true, "aria-label": "Inputs" };
    const form = h("form", attributes, this.form.node, this.#warning, actions, this.#command);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#start();
    });
    return form;
  }

  /** Asks for the definition again, since what it depends on may have changed. */
  refresh() {
    fill(this.#command);
    return this.#narrow(true);
  }

  /** Only what other inputs depend on is sent, so most typing asks nothing. */
  #narrow(isForced = false) {
    const wanted = new Set(this.declared.inputs.flatMap((it) => it.depends_on ?? []));
    const values = wanted.size ? [...this.form.peek()] : [];
    const inputs = compact(new Map(values.filter(([name]) => wanted.has(name))));
    if (isForced || this.#narrowing?.inputs !== inputs) {
      this.#narrowing?.request.abort();
      const request = new AbortController();
      this.#narrowing = { inputs, request, done: this.#describe(inputs, request.signal) };
    }
    return this.#narrowing.done;
  }

  /**
   * @param {string} inputs
   * @param {AbortSignal} signal
   */
  async #describe(inputs, signal) {
    const call = { tool: this.declared.id, invoker: this.#invoker, inputs };
    const answer = await api.describe(call, signal).catch(messageOf);
    if (signal.aborted) return;
    const failed = typeof answer === "string";
    this.#warning.textContent = failed ? `The live definition is not available: ${answer}` : "";
    this.#tool = failed ? undefined : answer;
    if (failed) return;
    this.form.narrow(answer.inputs);
    fill(this.#schemas, schemas(answer, this.#invoker));
    fill(this.#subscribers, subscribers(answer, this.#invoker));
  }

  /** @param {typeof curl} make */
  async #copy(make) {
    // A refiner may be what makes an input sensitive.
    await this.#narrow(!this.#tool);
    const values = this.form.read()?.values;
    if (!values || !this.#tool) return;
    const subject = { program: this.#program, tool: this.#tool, invoker: this.#invoker, values };
    const { text, notes } = make(subject);
    const [command, note] = [h("pre", {}, text), h("p", { class: "help" })];
    fill(this.#command, command, note);
    note.textContent = [await copy(command), ...notes].filter(Boolean).join(" ");
    this.#command.scrollIntoView({ block: "nearest" });
  }

  /** @param {AbortController | undefined} running */
  #setRunning(running) {
    this.#running = running;
    // Not `disabled`, which would drop the focus.
    this.#run.setAttribute("aria-disabled", String(!!running));
    if (document.activeElement === this.#cancel) this.#run.focus();
    this.#cancel.hidden = !running;
  }

  async #start() {
    const inputs = this.#running ? undefined : this.form.read()?.json;
    if (inputs === undefined) return;
    const running = new AbortController();
    const mayWrite = ["write", "trigger"].includes(this.declared.operation);
    this.#setRunning(running);
    this.#tabs.select(0);
    try {
      const result = await this.#call(inputs, running.signal);
      if (result) this.#finish(result);
      else this.#result.say("neutral", "Not run", "The call was not confirmed.");
      if (result?.success && mayWrite) this.#wrote();
    } catch (error) {
      const caveat = mayWrite ? "A write that had begun may still finish." : undefined;
      if (running.signal.aborted) this.#result.say("neutral", "Cancelled", caveat);
      else this.#result.say("bad", "No result", messageOf(error));
    } finally {
      this.#setRunning(undefined);
    }
  }

  /**
   * @param {string} inputs What is confirmed is what was asked about, whatever the form now holds.
   * @param {AbortSignal} signal
   */
  async #call(inputs, signal) {
    const call = { tool: this.declared.id, invoker: this.#invoker, inputs };
    const result = await api.run(call, signal, this.#result.begin());
    if (!result.question) return result;
    this.#result.say("neutral", "Waiting for your answer");
    // Nobody is asked about a tool that they have left.
    const confirmed = this.node.isConnected && (await agrees(result.question));
    const answer = { ...call, token: result.token, confirmed };
    if (confirmed) return api.run(answer, signal, this.#result.begin());
    // The server is told of a refusal so that it can end the call. If that fails, nothing runs.
    api.run(answer, signal, () => {}).catch(() => {});
    return undefined;
  }

  /** @param {api.Result} result */
  #finish(result) {
    this.#result.show(result, this.#invoker);
    const first = this.form.mark(result.violations ?? []);
    if (first && this.node.contains(document.activeElement)) first.focus();
    else this.#result.node.firstElementChild?.scrollIntoView({ block: "nearest" });
  }
}
