// What is shown before, during and after a call.

import { typeName } from "./definition.js";
import { button, fill, h } from "./dom.js";
import { pretty } from "./json.js";
import { attachment, code, view } from "./values.js";

/** @import { Json, Numeral } from "./json.js" */
/** @import { Progress, Result } from "./api.js" */
/** @import { Definition } from "./definition.js" */

/** @param {Numeral} milliseconds */
function duration(milliseconds) {
  const time = Number(milliseconds);
  return time < 1000 ? `${time.toFixed(time < 10 ? 1 : 0)} ms` : `${(time / 1000).toFixed(2)} s`;
}

/** @param {Json} value */
function outputs(value) {
  const body = h("div", {}, view(value));
  const modes = ["Readable", "JSON"].map((name, index) => {
    const show = () => {
      fill(body, index ? code(pretty(value), "Outputs as JSON") : view(value));
      for (const it of modes) it.setAttribute("aria-pressed", String(it === modes[index]));
    };
    return button(name, show, { "aria-pressed": String(!index) });
  });
  const group = { class: "segments", role: "group", "aria-label": "Show the outputs as" };
  const bar = h("div", { class: "bar" }, h("h3", {}, "Outputs"), h("div", group, ...modes));
  return h("section", {}, bar, body);
}

/** @param {Definition} output */
const promised = (output) =>
  h(
    "div",
    {},
    h("dt", {}, output.name),
    h("dd", {}, output.description, " ", h("code", { class: "quiet" }, typeName(output))),
  );

export class ResultPane {
  // A live region must be there before its text is, or it is not announced.
  #status = h("div", { role: "status" });
  #body = h("div", { class: "stack" });
  node = h("div", { class: "result" }, this.#status, this.#body);

  /** @param {Definition[]} definitions */
  constructor(definitions) {
    const text = definitions.length ? "Not run yet. It gives:" : "Not run yet.";
    const list = h("dl", { class: "entries" }, ...definitions.map(promised));
    fill(this.#body, h("p", { class: "quiet" }, text), list);
  }

  /**
   * @param {"busy" | "good" | "bad" | "neutral"} tone
   * @param {string} title
   * @param {string} [text]
   * @param {Numeral} [time]
   */
  say(tone, title, text, time) {
    const head = h("div", {}, h("strong", {}, title), time && h("span", {}, duration(time)));
    fill(
      this.#status,
      h("div", { class: `verdict ${tone}` }, head, text && h("p", {}, view(text, 1))),
    );
    fill(this.#body);
  }

  /** @returns {(progress: Progress) => void} */
  begin() {
    this.say("busy", "Running");
    const bar = h("progress", { "aria-label": "Progress" });
    const text = h("p", { class: "help" });
    fill(this.#body, h("div", {}, bar, text));
    return ({ done, total, message }) => {
      if (Number(total) > 0) Object.assign(bar, { max: Number(total), value: Number(done) });
      const count = total ? `${done} of ${total}` : String(done);
      text.textContent = message ? `${count} · ${message}` : count;
    };
  }

  /**
   * @param {Result} result
   * @param {string} invoker
   */
  show(result, invoker) {
    const { success, kind = "failed", outputs: value, received, hints = [], media = [] } = result;
    const title = kind[0].toUpperCase() + kind.slice(1).replaceAll("_", " ");
    const error = result.error?.replace(/^invalid input:\s*/, "");
    if (success) this.say("good", "Succeeded", result.message, result.milliseconds);
    else this.say("bad", title, error, result.milliseconds);

    const heading = `What ${invoker} receives`;
    fill(
      this.#body,
      ...hints.map((hint) => h("p", { class: "hint" }, hint)),
      typeof received === "string" &&
        h("section", {}, h("h3", {}, heading), code(received, heading)),
      value instanceof Map && value.size > 0 && outputs(value),
      ...media.map(attachment),
    );
  }
}
