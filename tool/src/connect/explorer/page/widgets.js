// Small parts of the page that know nothing of calls.

import { button, h, newId } from "./dom.js";

/** @import { Tool } from "./definition.js" */

/** @param {Tool} tool */
export function badges({ role, operation, destructive, permission }) {
  const needs = permission && h("span", { class: "badge permission" }, `needs ${permission}`);
  return h(
    "span",
    { class: "badges" },
    h("span", { class: "badge", "data-operation": operation }, role ?? operation),
    destructive && h("span", { class: "badge destructive" }, "destructive"),
    needs,
  );
}

/**
 * @param {string} label
 * @param {[string, HTMLElement][]} pages
 */
export function tabs(label, pages) {
  const list = h("div", { role: "tablist", "aria-label": label });
  const all = pages.map(([name, content], index) => {
    const [id, panelId] = [newId(), newId()];
    const tab = button(name, () => select(index), { role: "tab", id, "aria-controls": panelId });
    const panel = h("div", { role: "tabpanel", id: panelId, "aria-labelledby": id }, content);
    tab.addEventListener("keydown", ({ key }) => {
      const next = { ArrowLeft: index - 1, ArrowRight: index + 1 }[key];
      if (next !== undefined) select((next + all.length) % all.length).focus();
    });
    list.append(tab);
    return { tab, panel };
  });
  /** @type {(chosen: number) => HTMLElement} */
  const select = (chosen) => {
    for (const [index, { tab, panel }] of all.entries()) {
      tab.setAttribute("aria-selected", String(index === chosen));
      tab.tabIndex = index === chosen ? 0 : -1;
      panel.hidden = index !== chosen;
    }
    return all[chosen].tab;
  };
  select(0);
  return { node: h("div", { class: "tabs" }, list, ...all.map((it) => it.panel)), select };
}

/**
 * Asks, with the focus on the harmless answer.
 * @param {string} question Its later lines are the inputs.
 * @returns {Promise<boolean>}
 */
export function agrees(question) {
  const [first, ...details] = question.split("\n");
  const id = newId();
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { role: "alertdialog", "aria-labelledby": id },
    h("h2", { id }, first),
    details.length > 0 && h("pre", {}, details.join("\n")),
    h(
      "div",
      { class: "actions" },
      button("Do not run", () => dialog.close(), { autofocus: true }),
      button("Run it", () => dialog.close("yes"), { class: "danger" }),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

/**
 * Only a secure page has a clipboard. Elsewhere the text is selected, to be copied by hand.
 * @param {HTMLElement} element
 * @returns {Promise<string>} What happened, for the user.
 */
export async function copy(element) {
  try {
    await navigator.clipboard.writeText(element.textContent ?? "");
    return "Copied.";
  } catch {
    getSelection()?.selectAllChildren(element);
    return "Selected, for you to copy.";
  }
}
