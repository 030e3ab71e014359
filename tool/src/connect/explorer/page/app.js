// Signs in, and then hands the page to the shell.

import * as api from "./api.js";
import { button, fill, h, messageOf } from "./dom.js";
import { Shell } from "./shell.js";

/** @type {Shell | undefined} */
let shell;

/** @param {string} problem */
function askForKey(problem) {
  shell = undefined;
  api.useSecret(null);
  const key = h("input", {
    id: "key",
    type: "password",
    required: true,
    // No header can carry anything else.
    pattern: "[ -~]+",
    autocomplete: "off",
    "aria-describedby": "problem",
  });
  const form = h(
    "form",
    {},
    h("h1", {}, "Tool explorer"),
    h("p", { class: "quiet" }, "Open the link that the server printed, or enter your key."),
    h("div", {}, h("label", { for: "key" }, "Key"), key),
    h("p", { class: "problem", id: "problem", role: "alert" }, problem),
    h("button", { class: "primary" }, "Sign in"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    api.useSecret(key.value.trim());
    enter("This key was not accepted.");
  });
  fill(document.body, h("main", { class: "gate" }, form));
  key.focus();
}

/** @param {string} problem What to say if the server wants a key. */
async function enter(problem) {
  try {
    shell = new Shell(await api.catalog(api.EXPLORER), () => askForKey(""));
  } catch (error) {
    if (error instanceof api.Refusal && error.status === 401) return askForKey(problem);
    const retry = button("Try again", () => enter(problem));
    const text = h("p", { class: "problem", role: "alert" }, messageOf(error));
    const card = h("div", {}, h("h1", {}, "The tools could not be listed"), text, retry);
    return fill(document.body, h("main", { class: "gate" }, card));
  }
  fill(document.body, shell.node);
  await shell.follow();
}

/** @param {string | null} ticket */
export async function start(ticket) {
  const ended = "Your key is no longer accepted.";
  api.session.addEventListener("refused", () => shell && askForKey(ended));
  addEventListener("hashchange", () => {
    // A new link in a tab that has the page already.
    if (new URLSearchParams(location.hash.slice(1)).has("ticket")) location.reload();
    else shell?.follow();
  });
  addEventListener("keydown", (event) => {
    const isTyping = document.activeElement?.matches("input, textarea, select");
    if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    shell?.focusSearch();
  });

  let problem = api.hasCredential() ? ended : "";
  if (ticket !== null) {
    await api.redeem(ticket).catch((error) => {
      problem = `The link did not sign you in: ${messageOf(error)}`;
    });
  }
  await enter(problem);
}
