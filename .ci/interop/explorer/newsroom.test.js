// The page as a whole, against an application with its own users.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertLabelled,
  cleanUpAfterwards,
  control,
  copied,
  description,
  eventually,
  hasFocus,
  holdBack,
  open,
  output,
  press,
  run,
  serve,
  shows,
  typeJson,
} from "./harness.js";

cleanUpAfterwards();

function keyOf(user) {
  const command = `newsroom run issue_key user=${user} connector=explorer --grant administer --json`;
  return JSON.parse(output(command)).outputs.key;
}

const [ADMIN, AUTHOR] = [keyOf(1), keyOf(3)];
const { url } = await serve("newsroom");

async function signIn(t, fragment, key = ADMIN, options = {}) {
  const page = await open(t, `${url}#${fragment}`, options);
  await control(page, "Key").fill(key);
  await page.keyboard.press("Enter");
  await page.locator(".shell").waitFor();
  return page;
}

const result = (page) => page.locator(".result");
const options = (page, label) => control(page, label).locator("option").allInnerTexts();

test("it asks for a key, keeps it over a reload, and asks again once it is revoked", async (t) => {
  const page = await open(t, `${url}#tool=list_users`);
  await control(page, "Key").fill("wrong");
  await assertLabelled(page);
  await press(page, "Sign in");
  await shows(page.getByRole("alert"), /not accepted/);
  await control(page, "Key").fill(keyOf(4));
  await press(page, "Sign in");
  await shows(page.locator(".caller"), /business/);
  await page.reload();
  await shows(page.locator("h1"), /List users/);
  await page.getByText("Input schema").first().waitFor({ state: "attached" });

  keyOf(4);
  await press(page, "Run");
  await shows(page.locator(".gate"), /no longer accepted/);
});

test("prompts and resources are listed and described, but have no form", async (t) => {
  const page = await signIn(t, "");
  await shows(page.locator(".count"), /tools, 1 prompt, 1 resource$/);
  await shows(page.locator("nav [data-id='prompt:review']"), /Review\s+prompt/);
  await page.locator("nav [data-id='resource:node']").click();
  await shows(page.locator("main"), /newsroom:\/\/nodes\/\{node\}\s+node: The article or page/);
  assert.equal(await page.locator("main form").count(), 0);
  await control(page, "View as").selectOption("ai_agents");
  await shows(page.locator(".count"), /tools$/);
  await shows(page.locator("h1"), /No such tool/);
});

test("signing out forgets the key", async (t) => {
  const page = await signIn(t, "");
  await press(page, "Sign out");
  await page.reload();
  await control(page, "Key").waitFor();
  assert.equal(await page.evaluate(() => sessionStorage.length + localStorage.length), 0);
});

test("a tool is found, filled in and run by keyboard alone", async (t) => {
  const page = await signIn(t, "");
  await shows(
    page.getByRole("link", { name: "Delete node" }),
    /write\s+destructive\s+needs delete/,
  );
  await page.keyboard.type("/search nodes");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await hasFocus(page.getByRole("heading", { name: "Search nodes" }));
  assert.equal(new URL(page.url()).hash, "#tool=search_nodes");

  for (const _ of ["Form", "JSON", "empty", "Words"]) await page.keyboard.press("Tab");
  await page.keyboard.type("tram budget");
  await page.keyboard.press("Enter");
  await shows(result(page), /Succeeded\s+[\d.]+ m?s/);
  assert.equal(await page.locator("tbody tr").count(), 10);
  await shows(page.locator("thead"), /node\s+title\s+author/);
  await hasFocus(control(page, "Words"));

  await page.getByRole("tab", { name: "Result" }).press("ArrowRight");
  await shows(page.getByRole("tabpanel"), /"maxLength": 200/);
});

test("markup in a title, a description or an error stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)><b>Bold</b>";
  const literally = new RegExp(markup.replace(/[()]/g, "\\$&"));
  const page = await signIn(t, "tool=create_article");
  await control(page, "Title").fill(markup);
  await control(page, "Body").fill("Zeppelin");
  await control(page, "Author").fill("1");
  await run(page);
  await shows(page.locator(".verdict"), literally);

  await page.goto(`${url}#tool=save_search`);
  await control(page, "Name").fill("marked");
  await control(page, "Description").fill(markup);
  await control(page, "Words").fill("zeppelin");
  await run(page);
  await page.locator("nav [data-id='saved:marked']").click();
  await shows(page.locator("article > header"), literally);
  await run(page);
  await shows(page.locator("tbody"), literally);
  assert.equal(await page.locator("img, b").count(), 0);

  await control(page, "Count").fill("<b>1</b>");
  await run(page);
  assert.match(await description(control(page, "Count")), /got "<b>1<\/b>"/);
  await page.goto(`${url}#tool=${encodeURIComponent(markup)}`);
  await shows(page.locator(".notice"), literally);
  assert.equal(await page.locator("img, b").count(), 0);
});

test("each violation is at its field, and goes when that is edited", async (t) => {
  const page = await signIn(t, "tool=create_article");
  await control(page, "Body").fill("Text");
  await control(page, "Author").fill("1");
  for (const tag of ["dropped", "fine", "Not Fine"]) {
    await press(page, "Add to Tags");
    await page.keyboard.type(tag);
  }
  await press(page, "Remove Tags 1");
  assert.equal(await run(page), '{"body":"Text","author":"1","tags":["fine","Not Fine"]}');
  await hasFocus(control(page, "Title"));
  assert.match(await description(control(page, "Title")), /missing.*1 to 120 characters/);
  assert.match(await description(control(page, "Tags 2")), /Not Fine/);
  assert.equal(await page.locator("[aria-invalid=true]").count(), 2);
  await assertLabelled(page);

  await press(page, "Use the example Harbour reopens after storm");
  await control(page, "Tags 2").fill("better");
  assert.equal(await page.locator("[aria-invalid=true]").count(), 0);
  await run(page);
  await shows(result(page), /Created "Harbour reopens after storm"/);
});

test("live choices and types follow the inputs that they depend on", async (t) => {
  const page = await signIn(t, "tool=set_field");
  await control(page, "Node").fill("1");
  await eventually(async () => assert.match(`${await options(page, "Field")}`, /priority/i));
  await hasFocus(control(page, "Node"));
  await control(page, "Field").selectOption({ index: 1 });
  await shows(page.locator("form"), /value: integer.*1 to 5/s);
  await control(page, "Priority").fill("2");
  assert.equal(await run(page), '{"node":"1","field":"priority","value":2}');

  await control(page, "Node").fill("301");
  await eventually(async () => {
    assert.match(`${await options(page, "Field")}`, /menu,weight,priority \(not a choice\)/i);
  });
});

test("choices that arrive late neither interrupt typing nor replace newer ones", async (t) => {
  const page = await signIn(t, "tool=set_field");
  const article = await holdBack(page, "describe", /"node":"1"/);
  const about = await holdBack(page, "describe", /"node":"301"/);
  await control(page, "Node").fill("1");
  await article.asked;
  await control(page, "Node").fill("301");
  await control(page, "Field").pressSequentially("me");
  await about.asked;
  await about.release();
  await page.keyboard.type("nu");
  assert.equal(await control(page, "Field").inputValue(), "menu");

  await page.keyboard.press("Tab");
  await eventually(async () => assert.match(`${await options(page, "Menu")}`, /main,footer/i));
  await hasFocus(control(page, "Menu"));
  await article.release();
  assert.match(`${await options(page, "Field")}`, /^Choose…,menu,weight$/i);
});

test("a value from raw JSON outlasts a definition that arrives late", async (t) => {
  const page = await signIn(t, "tool=set_field");
  const json = '{"node":"1","field":"priority","value":"high"}';
  const late = await holdBack(page, "describe", /priority/);
  await typeJson(page, json);
  await press(page, "Form");
  await late.asked;
  await late.release();
  await control(page, "Priority").waitFor();
  assert.equal(await run(page), json);
});

test("a mixed input takes either form", async (t) => {
  const page = await signIn(t, "tool=assign_node");
  await control(page, "Node").fill("2");
  await control(page, "Assignee as Email").fill("city@example.org");
  await run(page);
  await shows(result(page), /assigned to City Desk/);
  await control(page, "Form of Assignee").selectOption("User");
  await control(page, "Assignee as User").fill("5");
  await run(page);
  await shows(result(page), /assigned to Culture Desk/);
});

test("a destructive tool asks first, whoever it is run as", async (t) => {
  for (const [node, invoker] of [
    [10, "explorer"],
    [11, "orchestration"],
  ]) {
    const page = await signIn(t, `tool=delete_node&invoker=${invoker}`);
    await control(page, "Node").fill(String(node));
    await run(page);
    await shows(page.getByRole("alertdialog"), /Run "Delete node"\?/);
    const refusal = page.waitForRequest(/explorer\/run$/);
    await page.keyboard.press("Enter");
    assert.match(String((await refusal).postData()), /"confirmed":false,"token":"\w+"/);
    await shows(result(page), /Not run/);
    assert.match(output(`newsroom run read_node node=${node}`), /title/);
    await run(page);
    const answer = page.waitForRequest((it) => /"confirmed":true,"token"/.test(`${it.postData()}`));
    await press(page, "Run it");
    await answer;
    await shows(result(page), /Deleted "/);
  }
});

test("viewing as an invoker shows its schema, its subscribers and what it receives", async (t) => {
  const page = await signIn(t, "tool=read_node");
  await control(page, "Node").fill("1");
  await control(page, "View as").selectOption("ai_agents");
  await shows(page.locator("form"), /node handle/);
  assert.equal(await run(page), '{"node":"1"}');
  await shows(control(page, "What ai_agents receives"), /The body is shortened/);

  await page.getByRole("tab", { name: "Schema" }).click();
  await shows(control(page, "Input schema"), /node handle/);
  await page.getByRole("tab", { name: "Subscribers" }).click();
  const listed = await page.locator(".subscribers li code.quiet").allInnerTexts();
  const info = JSON.parse(output("newsroom info read_node --invoker ai_agents --json"));
  assert.match(`${listed}`, /subscribers\/src\/agents\.rs:\d+/);
  assert.deepEqual(
    listed,
    info.subscribers.map((it) => it.location),
  );
});

test("the tools of an invoker that was left do not replace those of the next", async (t) => {
  const page = await signIn(t, "");
  const mcp = await holdBack(page, "tools", /mcp/);
  const drafting = page.getByRole("link", { name: "Draft article" });
  await control(page, "View as").selectOption("mcp");
  await mcp.asked;
  await control(page, "View as").selectOption("explorer");
  await mcp.release();
  assert.equal(await drafting.count(), 0);
  await control(page, "View as").selectOption("ai_agents");
  await drafting.waitFor();
});

test("without the permission, no invoker can be chosen", async (t) => {
  const page = await signIn(t, "tool=read_node&invoker=mcp", AUTHOR);
  await shows(page.locator(".notice"), /view_as_invoker/);
  await page.getByRole("link", { name: "View as explorer" }).click();
  await shows(page.getByRole("tablist"), /^Result\s+Schema$/);
  assert.equal(await control(page, "View as").count(), 0);
  assert.equal(await page.getByRole("link", { name: "Delete node" }).count(), 0);
});

test("the copied curl runs, and does not hold the key", async (t) => {
  const title = `It's "$(echo x)" \`echo y\` $HOME \\ ! é`;
  const page = await signIn(t, "tool=create_article");
  await control(page, "Title").fill(title);
  await control(page, "Body").fill("Two\nlines");
  await control(page, "Author").fill("1");
  const curl = await copied(page, "Copy curl");
  assert.ok(!curl.includes(ADMIN));
  const answer = JSON.parse(output(curl, { TOOL_EXPLORER_SECRET: ADMIN }));
  assert.equal(answer.message, `Created "${title}".`);
});

test("nothing is copied until the live definition says what is sensitive", async (t) => {
  const page = await signIn(t, "tool=set_field");
  await page.route("**/explorer/describe", (it) => it.abort());
  await control(page, "Node").fill("1");
  await shows(page.locator("form"), /live definition is not available/);
  const failed = page.waitForEvent("requestfailed");
  await press(page, "Copy command");
  await failed;
  assert.equal(await page.locator(".command").innerText(), "");
  await page.unrouteAll();
  assert.match(await copied(page, "Copy command"), /set_field/);
  assert.equal(await control(page, "Inputs as JSON").getAttribute("autocomplete"), "off");
});

test("the copied command line runs as the chosen invoker", async (t) => {
  const page = await signIn(t, "tool=read_node&invoker=ai_agents");
  await control(page, "Node").fill("1");
  const command = await copied(page, "Copy command");
  assert.equal(command, `newsroom run read_node --input '{"node":"1"}' --invoker ai_agents`);
  assert.match(output(command), /The body is shortened/);
});

test("a phone shows the list or the tool, and never scrolls sideways", async (t) => {
  const page = await signIn(t, "", ADMIN, { viewport: { width: 360, height: 740 } });
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(await width(), 360);
  await page.getByRole("link", { name: "Search nodes" }).click();
  await run(page);
  await copied(page, "Copy curl");
  assert.ok(await page.locator("table").isVisible());
  assert.ok(await page.locator("nav").isHidden());
  assert.equal(await width(), 360);
  await page.getByRole("link", { name: "All tools" }).click();
  await hasFocus(page.getByRole("link", { name: "Search nodes" }));
});

test("the colours follow the system's", async (t) => {
  const page = await signIn(t, "");
  const red = (property) =>
    page.evaluate((it) => Number(/\d+/.exec(getComputedStyle(document.body)[it])), property);
  assert.ok((await red("backgroundColor")) - (await red("color")) > 180);
  await page.emulateMedia({ colorScheme: "dark" });
  assert.ok((await red("color")) - (await red("backgroundColor")) > 180);
});
