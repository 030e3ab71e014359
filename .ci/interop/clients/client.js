// Takes an official TypeScript client through a handle round trip and a confirmation.
// Its argument is JSON: the client's `major` version, the protocol `version` to speak, and
// either `stdio` (a command and its arguments) or a `url` and a `key`.
import assert from "node:assert/strict";

const { major, version, stdio, url, key } = JSON.parse(process.argv[2]);
const isStateless = version === "2026-07-28";
// Version 1.10 of the SDK speaks only this version, which has no elicitation or structured content.
const isOldest = version === "2024-11-05";
const canBeAsked = !isOldest;

const modules =
  major === 1
    ? ["client/index", "client/stdio", "client/streamableHttp", "types"].map(
        (name) => `${isOldest ? "mcp-sdk-1.10" : "@modelcontextprotocol/sdk"}/${name}.js`,
      )
    : ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"];
const sdk = Object.assign({}, ...(await Promise.all(modules.map((name) => import(name)))));

const client = new sdk.Client(
  { name: "interop", version: "1" },
  {
    capabilities: { elicitation: {} },
    ...(isStateless && { versionNegotiation: { mode: "auto" } }),
  },
);
const questions = [];
if (!isOldest) {
  const method = major === 1 ? sdk.ElicitRequestSchema : "elicitation/create";
  client.setRequestHandler(method, (request) =>
    questions.push(request.params.message) === 1
      ? { action: "decline" }
      : { action: "accept", content: { ok: true } },
  );
}
const transport = stdio
  ? new sdk.StdioClientTransport({ command: stdio[0], args: stdio.slice(1), env: process.env })
  : new sdk.StreamableHTTPClientTransport(new URL(url), {
      requestInit: { headers: { Authorization: `Bearer ${key}` } },
    });

async function succeeds(name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, JSON.stringify(result));
  return isOldest ? JSON.parse(result.content[0].text) : result.structuredContent;
}

async function fails(name, args, words) {
  const result = await client.callTool({ name, arguments: args });
  assert.equal(result.isError, true);
  assert.match(result.content[0].text, words);
}

await client.connect(transport);
try {
  // Version 1 of the SDK always uses the handshake, and does not report the agreed version.
  if (major > 1) assert.equal(client.getNegotiatedProtocolVersion(), version);
  // From here on, the client checks each result against the tool's output schema.
  const { tools } = await client.listTools();
  const { annotations } = tools.find((tool) => tool.name === "delete_node");
  assert.ok(isOldest || annotations.destructiveHint);

  const [{ node, title }] = (await succeeds("search_nodes", {})).nodes;
  assert.match(node, /^handle:node:/);
  assert.equal((await succeeds("read_node", { node })).title, title);
  await fails("read_node", { node: "1" }, /search_nodes/);

  await fails("delete_node", { node }, canBeAsked ? /did not confirm/ : /--no-confirm/);
  await succeeds("read_node", { node });
  if (canBeAsked) {
    await succeeds("delete_node", { node });
    await fails("read_node", { node }, /node/);
  }
  assert.equal(questions.filter((question) => question.includes(title)).length, canBeAsked ? 2 : 0);
} finally {
  await client.close();
}
