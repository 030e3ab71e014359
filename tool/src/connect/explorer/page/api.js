// The server's routes, and the secret that opens them.

import { readTool } from "./definition.js";
import { parse, record } from "./json.js";

/** @import { Json, Numeral } from "./json.js" */
/** @import { Tool } from "./definition.js" */

/**
 * @typedef {{program: string | null, caller: string, invokers: string[], tools: Tool[]}} Catalog
 * @typedef {{tool?: string, invoker: string, inputs?: string, confirmed?: boolean, token?: string}} Call
 *   `inputs` is JSON, so that what was typed is what is sent. `token` came with the question that
 *   `confirmed` answers.
 * @typedef {{done: Numeral, total: Numeral | null, message: string | null}} Progress
 * @typedef {{path: string, message: string}} Violation
 * @typedef {{media_type: string, uri?: string, data: string}} Media
 *
 * @typedef {object} Result
 * @property {boolean} success
 * @property {string} [message]
 * @property {Json} [outputs]
 * @property {string[]} [hints]
 * @property {Media[]} [media]
 * @property {string} [kind]
 * @property {string} [error]
 * @property {Violation[]} [violations]
 * @property {string} [question]
 * @property {string} [token]
 * @property {string | null} [received]
 * @property {Numeral} [milliseconds]
 */

export const EXPLORER = "explorer";

/** @param {string} route */
export const urlOf = (route) => new URL(`../${route}`, import.meta.url).href;

export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Fires `refused` when the server does not know the secret. */
export const session = new EventTarget();

/**
 * The tab's storage outlives a reload and not the tab. A browser may forbid it.
 * @template T
 * @param {(storage: Storage, key: string) => T} use
 */
function stored(use) {
  try {
    return use(sessionStorage, urlOf("sign-in"));
  } catch {
    return null;
  }
}

let secret = stored((storage, key) => storage.getItem(key));

export const hasCredential = () => secret !== null;

/** @param {string | null} value */
export function useSecret(value) {
  secret = value;
  stored((storage, key) => (value ? storage.setItem(key, value) : storage.removeItem(key)));
}

/** @type {(route: string, init: RequestInit) => Promise<Response>} */
async function post(route, init) {
  const response = await fetch(urlOf(route), { method: "POST", ...init }).catch((error) => {
    throw init.signal?.aborted ? error : new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  // A proxy's refusal need not be JSON.
  const body = await response.json().catch(() => null);
  throw new Refusal(response.status, body?.error ?? `The server answered ${response.status}.`);
}

/** @param {string} ticket */
export async function redeem(ticket) {
  const response = await post("sign-in", { headers: { ticket } });
  useSecret((await response.json()).secret);
}

/** @param {Call} call */
export function bodyOf({ tool, invoker, inputs, confirmed, token }) {
  const rest = { tool, invoker: invoker === EXPLORER ? undefined : invoker, confirmed, token };
  const json = JSON.stringify(rest);
  return inputs === undefined ? json : `${json.slice(0, -1)},"inputs":${inputs}}`;
}

/** @type {(route: string, call: Call, signal?: AbortSignal, accept?: string) => Promise<Response>} */
async function ask(route, call, signal, accept = "application/json") {
  const headers = new Headers({ accept, "content-type": "application/json" });
  if (secret) headers.set("authorization", `Bearer ${secret}`);
  try {
    return await post(route, { headers, body: bodyOf(call), signal });
  } catch (error) {
    if (error instanceof Refusal && error.status === 401) {
      session.dispatchEvent(new Event("refused"));
    }
    throw error;
  }
}

/** @type {(invoker: string, signal?: AbortSignal) => Promise<Catalog>} */
export async function catalog(invoker, signal) {
  const answer = record(parse(await (await ask("tools", { invoker }, signal)).text()));
  return { ...answer, tools: answer.tools.map(readTool) };
}

/** @type {(call: Call, signal: AbortSignal) => Promise<Tool>} */
export async function describe(call, signal) {
  return readTool(parse(await (await ask("describe", call, signal)).text()));
}

/**
 * Aborting closes the stream, at which the server cancels the call.
 * @param {Call} call
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} report
 * @returns {Promise<Result>}
 */
export async function run(call, signal, report) {
  const response = await ask("run", call, signal, "text/event-stream");
  for await (const line of lines(response)) {
    if (!line.startsWith("data:")) continue;
    const event = record(parse(line.slice("data:".length)));
    if (event.progress) report(record(event.progress));
    else {
      return {
        ...event,
        violations: event.violations?.map(record),
        media: event.media?.map(record),
      };
    }
  }
  throw new Error("The connection ended before the result came. The call may have run.");
}

/** @param {Response} response */
async function* lines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let start = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) return;
    // Only the new chunk is searched, since one line may be megabytes long.
    const parts = chunk.value.split("\n");
    parts[0] = start + parts[0];
    start = parts.pop() ?? "";
    yield* parts;
  }
}
