// Every control and every kind of result, against `tool/examples/gallery.rs`.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { test } from "node:test";
import {
  assertLabelled,
  cleanUpAfterwards,
  control,
  copied,
  description,
  eventually,
  hasFocus,
  open,
  output,
  press,
  run,
  serve,
  shell,
  shows,
  typeJson,
} from "./harness.js";

cleanUpAfterwards();

const { url } = await serve("gallery", ["--no-auth"]);
const tool = (t, id) => open(t, `${url}#tool=${id}`);
const result = (page) => page.locator(".result");

test("the printed link signs in once, and leaves the address and the history", async (t) => {
  const server = await serve("gallery");
  assert.match(server.link, /#ticket=/);
  const page = await open(t, server.link);
  await shows(page.locator(".caller"), /operator/);
  const session = await page.context().newCDPSession(page);
  const { entries } = await session.send("Page.getNavigationHistory");
  assert.deepEqual(
    entries.map((it) => it.url),
    ["about:blank", server.url],
  );

  const second = await open(t, server.link);
  await shows(second.getByRole("alert"), /used or has expired/);
});

test("it works under a prefix, with or without a slash", async (t) => {
  const proxy = createServer((from, to) => {
    const path = /^\/admin\/tools\/?(.*)/.exec(from.url)?.[1];
    if (path === undefined) return to.writeHead(404).end();
    const { method, headers } = from;
    const relay = (answer) => answer.pipe(to.writeHead(answer.statusCode, answer.headers));
    from.pipe(request(url + path, { method, headers }, relay));
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  t.after(() => proxy.close());
  const base = `http://127.0.0.1:${proxy.address().port}/admin/tools`;
  for (const slash of ["", "/"]) {
    const page = await open(t, `${base}${slash}#tool=rows`);
    await run(page);
    await shows(result(page), /Row 2/);
    assert.ok((await copied(page, "Copy curl")).includes(`${base}/explorer/run`));
  }
});

test("imported inputs have controls for numbers to choose, null and other keys", async (t) => {
  const page = await tool(t, "http.get-page");
  await control(page, "Retries").selectOption({ label: "3" });
  await shows(page.locator(".facts"), /more than 0 · a multiple of 0.5/);
  await press(page, "Send null for Step");
  await press(page, "Fill in Headers");
  await control(page, "Host").fill("a");
  await press(page, "Add to other keys of Headers");
  await control(page, "Key of other keys of Headers 1").fill("age");
  await control(page, "other keys of Headers 1").fill("7");
  await assertLabelled(page);
  await run(page);
  await shows(result(page), /\{"X-Retries":3,"headers":\{"host":"a","age":7\},"step":null\}/);
});

test("Ctrl+Enter runs a tool that was just opened, and from a field", async (t) => {
  const page = await tool(t, "rows");
  await hasFocus(page.locator("h1"));
  await page.keyboard.press("Control+Enter");
  await shows(result(page), /Row 2/);
  await control(page, "Count").fill("5");
  await page.keyboard.press("Control+Enter");
  await shows(result(page), /Row 4/);
});

test("left out, null and empty are three things", async (t) => {
  const page = await tool(t, "scalars");
  assert.equal(await run(page), "{}");
  await press(page, "Send empty for Name");
  await press(page, "Send null for Note");
  assert.equal(await run(page), '{"name":"","note":null}');
  await shows(result(page), /Some\(""\) Some\(None\) None 0.5/);
  await press(page, "Send empty for Name");
  await press(page, "Send empty for Note");
  assert.equal(await run(page), '{"note":""}');
});

test("each simple type has its control, and numbers keep their text", async (t) => {
  const page = await tool(t, "scalars");
  await control(page, "Serial").fill("18446744073709551615");
  await control(page, "Ratio").fill("0.10");
  await control(page, "Gift").selectOption("false");
  await control(page, "Speed").selectOption("Express");
  await control(page, "Day").fill("2030-01-31");
  await control(page, "Extra").fill('{"b": 9007199254740993, "1": 1e2, "__proto__": []}');
  const expected =
    '{"serial":18446744073709551615,"ratio":0.10,"gift":false,"speed":"express",' +
    '"day":"2030-01-31","extra":{"b":9007199254740993,"1":1e2,"__proto__":[]}}';
  assert.equal(await run(page), expected);
  await shows(result(page), /Some\(18446744073709551615\)/);
  await shows(page.locator("form"), /By tomorrow/);
  assert.equal(await control(page, "Password").getAttribute("type"), "password");
  await control(page, "Ratio").fill(".5");
  assert.match(await run(page), /"ratio":0\.5,/);
  await assertLabelled(page);
});

test("what cannot be read is shown at its field, and is not sent", async (t) => {
  const page = await tool(t, "scalars");
  await control(page, "Extra").fill('{"open":');
  await press(page, "Run");
  assert.match(await description(control(page, "Extra")), /not JSON/);
  await control(page, "Day").pressSequentially("01");
  await press(page, "Run");
  assert.match(await description(control(page, "Day")), /not complete/);
  await shows(result(page), /Not run yet/);
});

test("raw JSON survives the form, even where it does not suit it", async (t) => {
  for (const [id, json] of [
    [
      "scalars",
      '{"name":"","note":"a\\r\\nb","serial":"7","ratio":1.0,"gift":null,"speed":"slow","day":"soon","extra":"","stray":[1]}',
    ],
    [
      "structures",
      '{"outline":{"heading":"A","sections":[{"sections":[]},7]},"delivery":{"type":"drone"},"stock":{},"recipients":[1,"a",null,""]}',
    ],
  ]) {
    const page = await tool(t, id);
    await typeJson(page, `${json}]`);
    await press(page, "Form");
    await hasFocus(control(page, "Inputs as JSON"));
    assert.match(await description(control(page, "Inputs as JSON")), /JSON/);
    await control(page, "Inputs as JSON").fill(json);
    await press(page, "Form");
    assert.ok(await control(page, "Inputs as JSON").isHidden());
    assert.equal(await run(page), json);
  }
});

test("maps nest to any depth, with variants, free keys and mixed items", async (t) => {
  const page = await tool(t, "structures");
  assert.equal(await run(page), "{}");
  await press(page, "Fill in Outline");
  await page.keyboard.type("Top");
  for (const heading of ["Middle", "x"]) {
    await page.getByRole("button", { name: "Add to Sections" }).first().click();
    await page.keyboard.type(heading);
  }
  await control(page, "Delivery").selectOption("Locker");
  await control(page, "Number").fill("300");
  await control(page, "Code").fill("1234");
  await press(page, "Add to Stock");
  await page.keyboard.type('red "pens"');
  await control(page, "Stock 1").fill("-1");
  await press(page, "Add to Recipients");
  await control(page, "Recipients as Number").fill("5");
  assert.deepEqual(JSON.parse(await run(page)), {
    outline: { heading: "Top", sections: [{ heading: "Middle", sections: [{ heading: "x" }] }] },
    delivery: { type: "locker", number: 300, code: "1234" },
    stock: { 'red "pens"': -1 },
    recipients: [5],
  });
  const invalid = page.locator("[aria-invalid=true]");
  assert.deepEqual(await invalid.evaluateAll((all) => all.map((it) => it.value)), [
    "x",
    "300",
    "-1",
  ]);
  await assertLabelled(page);

  await press(page, "Add to Stock");
  await page.keyboard.type('red "pens"');
  await press(page, "Run");
  assert.match(await description(control(page, "Stock 2")), /twice/);
});

test("a key in any script finds its violation, and one with a line break is kept", async (t) => {
  const page = await tool(t, "structures");
  await typeJson(page, '{"stock":{"कुल":-1,"a\\tb":-1}}');
  await press(page, "Form");
  await run(page);
  assert.equal(await page.locator("[aria-invalid=true]").count(), 2);

  const json = '{"stock":{"a\\nb":1}}';
  await typeJson(page, json);
  await press(page, "Form");
  assert.equal(await run(page), json);
});

test("a copied command carries any text through the shell", async (t) => {
  const page = await tool(t, "scalars");
  await control(page, "Note").fill("'; echo $(echo x) `echo y`\n\\ \u202e");
  await control(page, "Serial").fill("9007199254740993");
  await run(page);
  const shown = await page.locator("dd .text").textContent();
  assert.match(shown, /echo y.*9007199254740993/);
  for (const [button, flags] of [
    ["Copy command", " --json"],
    ["Copy curl", ""],
  ]) {
    const command = await copied(page, button);
    assert.doesNotMatch(command, /\u202e|Authorization/);
    assert.deepEqual(Object.values(JSON.parse(output(command + flags)).outputs), [shown]);
  }
});

test("a sensitive value is copied as a variable, at any depth and when misspelt", async (t) => {
  const page = await tool(t, "structures");
  await typeJson(page, '{"delivery":{"type":"locker","number":1,"code":"hunter2"}}');
  for (const button of ["Copy command", "Copy curl"]) {
    const command = await copied(page, button);
    assert.doesNotMatch(command, /hunter2/);
    assert.match(shell(command).stderr, /INPUT_DELIVERY_CODE/);
    assert.match(output(command, { INPUT_DELIVERY_CODE: '"a  b"' }), /number: 1, code: \\"a {2}b/);
  }
  for (const json of ['{"delivery":{"type":"locker","cod":"hunter2"}}', '{"deliver":"hunter2"}']) {
    await control(page, "Inputs as JSON").fill(json);
    assert.doesNotMatch(await copied(page, "Copy command"), /hunter2/);
  }
});

test("a value is cleared, not shown, when a refiner stops calling it sensitive", async (t) => {
  const page = await tool(t, "setting");
  const becomes = (type) => page.locator(`.field:last-child [type=${type}]`).waitFor();
  await control(page, "Name").fill("token");
  await becomes("password");
  await control(page, "Value").fill("hunter2");
  assert.match(await copied(page, "Copy command"), /INPUT_VALUE/);
  await control(page, "Name").fill("toke");
  await becomes("text");
  assert.doesNotMatch(await copied(page, "Copy command"), /hunter2/);
});

test("a look at another invoker loses no input, and shows no secret that it lacks", async (t) => {
  const server = await serve("gallery", ["--no-auth", "--grant", "view_as_invoker"]);
  const page = await open(t, `${server.url}#tool=scalars`);
  const viewAs = async (invoker) => {
    await control(page, "View as").selectOption(invoker);
    await page.getByText(`As ${invoker} is told`).waitFor({ state: "attached" });
  };
  await control(page, "Name").fill("Ada");
  await control(page, "Password").fill("hunter2");
  await viewAs("mcp");
  assert.match(await copied(page, "Copy command"), /'{"name":"Ada"}'/);
  await control(page, "Name").fill("Grace");
  await viewAs("explorer");
  assert.equal(await run(page), '{"name":"Grace","password":"hunter2"}');

  await typeJson(page, '{"name":"Ada",');
  await viewAs("mcp");
  await viewAs("explorer");
  assert.equal(await control(page, "Inputs as JSON").inputValue(), '{"name":"Ada",');
});

test("a long call shows its progress, and cancelling ends it on the server", async (t) => {
  const running = (count) => {
    const curl = `curl -sS ${url}explorer/run -H content-type:application/json -d '{"tool":"running"}'`;
    return eventually(() =>
      assert.deepEqual(Object.values(JSON.parse(output(curl)).outputs), [count]),
    );
  };
  const page = await tool(t, "slow");
  await press(page, "Run");
  await shows(result(page), /[1-9]\d* of 600 · Waiting/);
  assert.ok((await page.getByRole("progressbar").evaluate((it) => it.position)) > 0);
  await page.getByRole("link", { name: "Rows" }).click();
  await page.getByRole("link", { name: "Slow" }).click();
  await running(1);
  await press(page, "Cancel");
  await shows(result(page), /Cancelled/);
  await hasFocus(page.getByRole("button", { name: "Run", exact: true }));
  await running(0);
});

test("a server that goes away is reported", async (t) => {
  const server = await serve("gallery", ["--no-auth"]);
  const page = await open(t, `${server.url}#tool=slow`);
  await press(page, "Run");
  await shows(result(page), /Waiting/);
  await server.stop();
  await shows(result(page), /ended before the result/);
  await press(page, "Run");
  await shows(result(page), /cannot be reached/);
});

test("an image is shown, and a page is only text", async (t) => {
  const page = await tool(t, "picture");
  await run(page);
  await eventually(async () =>
    assert.equal(await page.locator("img").evaluate((it) => it.naturalWidth), 1),
  );
  await shows(result(page), /<b>Hi<\/b>/);
  await assertLabelled(page);
});

test("a large result is shown piece by piece, with exact integers", async (t) => {
  const page = await tool(t, "rows");
  await control(page, "Count").fill("50000");
  await run(page);
  await shows(page.locator("tbody tr").nth(1), /18446744073709551614\s+Row 1/);
  assert.equal(await page.locator("tbody tr").count(), 100);
  await press(page, "Show more (49,900 left)");
  assert.equal(await page.locator("tbody tr").count(), 200);
  await result(page).getByRole("button", { name: "JSON" }).click();
  const json = await control(page, "Outputs as JSON").innerText();
  assert.match(json, /"serial": 18446744073709551614/);
  assert.ok(json.length < 30_000);
});

test("2,000 tools are searched without laying them all out", async (t) => {
  const server = await serve("gallery", ["--no-auth"], { GALLERY_FILLERS: "2000" });
  const page = await open(t, server.url);
  await shows(page.locator(".count"), /2,008 tools/);
  assert.equal(await page.locator("nav a").count(), 200);
  await control(page, "Search tools").pressSequentially("n1999");
  await shows(page.locator(".count"), /^1 of/);
  await page.keyboard.press("Enter");
  await shows(page.locator(".title"), /filler:n1999/);
});
