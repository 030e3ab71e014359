// Takes an official TypeScript client through log lines, change notifications and a cancellation.
// Its argument is JSON: the client's `major` version, the protocol `version` to speak, and either
// `stdio` (a command and its arguments) or a `url`.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

const { major, version, stdio, url } = JSON.parse(process.argv[2]);
const isStateless = version === "2026-07-28";

const modules =
  major === 1
    ? ["index", "stdio", "streamableHttp"].map((it) => `@modelcontextprotocol/sdk/client/${it}.js`)
    : ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"];
const sdk = Object.assign({}, ...(await Promise.all(modules.map((name) => import(name)))));

const options = isStateless ? { versionNegotiation: { mode: "auto" } } : {};
const client = new sdk.Client({ name: "interop", version: "1" }, options);
const received = [];
client.fallbackNotificationHandler = async (notification) => void received.push(notification);
const paramsOf = (method) =>
  received.filter((it) => it.method === `notifications/${method}`).map((it) => it.params);

function call(name, args = {}, options = {}) {
  const meta = isStateless && { _meta: { "io.modelcontextprotocol/logLevel": "info" } };
  const params = { name, arguments: args, ...meta };
  return major === 1
    ? client.callTool(params, undefined, options)
    : client.callTool(params, options);
}

async function until(isDone) {
  for (let tries = 0; !(await isDone()); tries++) {
    assert.ok(tries < 400, `still waiting for ${isDone}`);
    await sleep(50);
  }
}

await client.connect(
  stdio
    ? new sdk.StdioClientTransport({ command: stdio[0], args: stdio.slice(1) })
    : new sdk.StreamableHTTPClientTransport(new URL(url)),
);
try {
  if (isStateless) {
    await client.listen({ toolsListChanged: true, resourceSubscriptions: ["test://mine"] });
  } else {
    await client.setLoggingLevel("info");
    await client.subscribeResource({ uri: "test://mine" });
  }

  await call("test_tool_with_logging");
  assert.deepEqual(
    paramsOf("message").map((line) => line.data),
    ["Tool execution started", "Tool processing data", "Tool execution completed"],
  );

  await call("test_trigger_tool_change");
  await until(() => paramsOf("tools/list_changed").length === 1);
  await call("touch", { uri: "test://other" });
  await call("touch", { uri: "test://mine" });
  await until(() => paramsOf("resources/updated").length > 0);
  assert.equal(paramsOf("resources/updated")[0].uri, "test://mine");

  const abort = new AbortController();
  const waiting = call("wait", {}, { signal: abort.signal });
  await until(() => paramsOf("message").at(-1).data === "Waiting");
  abort.abort();
  await assert.rejects(waiting);
  await until(async () => (await call("count_cancelled")).structuredContent.result === 1);
} finally {
  await client.close();
}
