// How a tool looks to an invoker: what it is told, and what happens on the way.

import { h } from "./dom.js";
import { pretty } from "./json.js";
import { code } from "./values.js";

/** @import { Json } from "./json.js" */
/** @import { Tool } from "./definition.js" */

/** @type {(tool: Tool, invoker: string) => HTMLElement} */
export function schemas(tool, invoker) {
  /** @type {(title: string, schema: Json | undefined) => HTMLElement} */
  const section = (title, schema) => {
    const body = schema
      ? code(pretty(schema), title)
      : h("p", { class: "quiet" }, "There is none.");
    return h("section", {}, h("h3", {}, title), body);
  };
  return h(
    "div",
    { class: "stack" },
    h("p", { class: "quiet" }, `As ${invoker} is told them, narrowed by the inputs so far.`),
    section("Input schema", tool.input_schema),
    section("Output schema", tool.output_schema),
  );
}

/** @type {(tool: Tool, invoker: string) => HTMLElement} */
export function subscribers({ subscribers: all = [] }, invoker) {
  const items = all.map(({ event, name, location }) =>
    h("li", {}, h("span", {}, event), h("code", {}, name), h("code", { class: "quiet" }, location)),
  );
  const text = all.length
    ? `These apply to ${invoker}, in this order.`
    : `None applies to ${invoker}.`;
  const list = h("ol", { class: "subscribers" }, ...items);
  return h("div", { class: "stack" }, h("p", { class: "quiet" }, text), list);
}
