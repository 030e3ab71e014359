// Takes an official TypeScript client through forms, several rounds of questions, and roots.
// Its argument is JSON: the client's `major` version, the protocol `version` to speak, and either
// `stdio` (a command and its arguments) or a `url`.
import assert from "node:assert/strict";

const { major, version, stdio, url } = JSON.parse(process.argv[2]);

const modules =
  major === 1
    ? ["client/index", "client/stdio", "client/streamableHttp", "types"].map(
        (name) => `@modelcontextprotocol/sdk/${name}.js`,
      )
    : ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"];
const sdk = Object.assign({}, ...(await Promise.all(modules.map((name) => import(name)))));

const client = new sdk.Client(
  { name: "interop", version: "1" },
  {
    capabilities: { elicitation: {}, roots: {} },
    ...(version === "2026-07-28" && { versionNegotiation: { mode: "auto" } }),
  },
);
const answers = [];
const asked = [];
client.setRequestHandler(major === 1 ? sdk.ElicitRequestSchema : "elicitation/create", (it) => {
  asked.push(it.params);
  const content = answers.shift();
  return content ? { action: "accept", content } : { action: "decline" };
});
client.setRequestHandler(major === 1 ? sdk.ListRootsRequestSchema : "roots/list", () => ({
  roots: [{ uri: "file:///work/my%20notes", name: "Notes" }],
}));

// Calls a tool with these answers ready, and returns the text of its result.
async function call(name, args, ...contents) {
  asked.length = 0;
  answers.push(...contents);
  return (await client.callTool({ name, arguments: args })).content[0].text;
}

await client.connect(
  stdio
    ? new sdk.StdioClientTransport({ command: stdio[0], args: stdio.slice(1) })
    : new sdk.StreamableHTTPClientTransport(new URL(url)),
);
try {
  const rounds = [{ name: "" }, { name: "Ada" }, { color: "blue" }];
  const tool = "test_input_required_result_multi_round";
  assert.equal(await call(tool, {}, ...rounds), "Ada likes blue.");
  assert.match(asked[1].message, /not valid/);
  assert.equal(asked[2].message, "What is your favorite color, Ada?");
  assert.match(await call(tool, {}), /declined/);

  assert.match(await call("test_elicitation", { message: "Sign in" }), /None/);
  assert.equal(asked[0].message, "Sign in");

  const profile = await call("test_elicitation_sep1034_defaults", {}, { status: "pending" });
  assert.match(profile, /John Doe.*Pending/);
  assert.equal(asked[0].requestedSchema.properties.age.default, 30);

  assert.match(await call("test_input_required_result_list_roots", {}), /"\/work\/my notes"/);
} finally {
  await client.close();
}
