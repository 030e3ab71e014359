// Takes an official TypeScript client through prompts, resources and completions. Its argument is
// the options of `connect`, as JSON.
import assert from "node:assert/strict";

import { connect } from "./connect.js";

const client = await connect(JSON.parse(process.argv[2]));
try {
  const { prompts } = await client.listPrompts();
  const name = "test_prompt_with_arguments";
  const declared = prompts.find((it) => it.name === name).arguments.map((it) => it.name);
  assert.deepEqual(declared, ["arg1", "arg2"]);
  const { messages } = await client.getPrompt({ name, arguments: { arg1: "a", arg2: "b" } });
  assert.equal(messages[0].content.text, "Prompt with arguments: arg1='a', arg2='b'");
  await assert.rejects(client.getPrompt({ name }), { code: -32602 });

  const image = await client.getPrompt({ name: "test_prompt_with_image" });
  assert.deepEqual(
    image.messages.map((it) => it.content.type),
    ["image", "text"],
  );
  const embedded = await client.getPrompt({
    name: "test_prompt_with_embedded_resource",
    arguments: { resourceUri: "test://mine" },
  });
  assert.equal(embedded.messages[0].content.resource.uri, "test://mine");

  const read = async (uri) => (await client.readResource({ uri })).contents[0];
  assert.ok((await client.listResources()).resources.some((it) => it.uri === "test://static-text"));
  assert.match((await read("test://static-text")).text, /static text/);
  assert.equal(atob((await read("test://static-binary")).blob).slice(1, 4), "PNG");
  assert.equal(JSON.parse((await read("test://template/a%20b/data")).text).id, "a b");
  await assert.rejects(read("test://nothing"), /no resource/);

  const uri = "test://cities/{country}/{city}";
  const { resourceTemplates } = await client.listResourceTemplates();
  assert.ok(resourceTemplates.some((it) => it.uriTemplate === uri));
  const { completion } = await client.complete({
    ref: { type: "ref/resource", uri },
    argument: { name: "city", value: "o" },
    context: { arguments: { country: "norway" } },
  });
  assert.deepEqual(completion.values, ["Oslo", "Trondheim"]);
} finally {
  await client.close();
}
