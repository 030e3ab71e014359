// Takes an official TypeScript client through log lines, change notifications and a cancellation.
// Its argument is the options of `connect`, as JSON.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { connect } from "./connect.js";

const { major, version, ...address } = JSON.parse(process.argv[2]);
const isStateless = version === "2026-07-28";

const client = await connect({ major, version, ...address });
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

try {
  if (isStateless) {
    await client.listen({
      toolsListChanged: true,
      resourceSubscriptions: ["test://watched-resource"],
    });
  } else {
    await client.setLoggingLevel("info");
    await client.subscribeResource({ uri: "test://watched-resource" });
  }

  await call("test_tool_with_logging");
  assert.deepEqual(
    paramsOf("message").map((line) => line.data),
    ["Tool execution started", "Tool processing data", "Tool execution completed"],
  );

  await call("test_trigger_tool_change");
  await until(() => paramsOf("tools/list_changed").length === 1);
  await call("touch", { uri: "test://static-text" });
  await call("touch", { uri: "test://watched-resource" });
  await until(() => paramsOf("resources/updated").length > 0);
  assert.equal(paramsOf("resources/updated")[0].uri, "test://watched-resource");

  const abort = new AbortController();
  const waiting = call("wait", {}, { signal: abort.signal });
  await until(() => paramsOf("message").at(-1).data === "Waiting");
  abort.abort();
  await assert.rejects(waiting);
  await until(async () => (await call("count_cancelled")).structuredContent.result === 1);
} finally {
  await client.close();
}
