// Servers on loopback, and pages in the Chromium that is on the path.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const { BINARIES, PATH } = process.env;
assert.ok(BINARIES, "run this with .ci/interop/run explorer");
const folder = mkdtempSync(join(tmpdir(), "explorer-"));
const environment = {
  PATH: [BINARIES, join(BINARIES, "examples"), PATH].join(delimiter),
  NEWSROOM_DB: join(folder, "newsroom.db"),
};

const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
const servers = [];

/** Ends the browser and the servers once the file's tests are over. */
export function cleanUpAfterwards() {
  after(async () => {
    await browser.close();
    await Promise.all(servers.map((server) => server.stop()));
    rmSync(folder, { recursive: true });
  });
}

/** Runs a command as a user would paste it, with the programs under test on the path. */
export function shell(command, variables = {}) {
  const env = { ...environment, ...variables };
  return spawnSync("sh", ["-c", command], { cwd: folder, env, encoding: "utf8", timeout: 30_000 });
}

/** What a command prints, which must succeed. */
export function output(command, variables) {
  const ran = shell(command, variables);
  assert.equal(ran.status, 0, `${command}\n${ran.stderr}`);
  return ran.stdout;
}

/** Serves a program's explorer, and gives the link that it prints. */
export async function serve(program, flags = [], variables = {}) {
  const child = spawn(program, ["serve", "explorer", "--listen", "127.0.0.1:0", ...flags], {
    env: { ...environment, ...variables },
    stdio: ["ignore", "ignore", "pipe"],
    timeout: 600_000,
  });
  const ended = once(child, "exit");
  const stop = () => {
    child.kill("SIGKILL");
    return ended;
  };
  servers.push({ stop });
  process.once("exit", stop);
  let log = "";
  child.stderr.on("data", (text) => {
    log += text;
  });
  await eventually(() => assert.match(log, /listening on/), 60_000);
  const link = /explorer: (\S+)/.exec(log)[1];
  return { link, url: link.split("#")[0], stop };
}

/** Tries an assertion until it holds. */
export async function eventually(check, patience = 10_000) {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}

/** Opens a page. An exception, a policy violation or a request to another origin fails the test. */
export async function open(test, url, options = {}) {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 860 },
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  context.setDefaultTimeout(15_000);
  const faults = [];
  await context.exposeFunction("reportFault", (fault) => faults.push(fault));
  await context.addInitScript(() => {
    addEventListener("securitypolicyviolation", (it) => window.reportFault(it.violatedDirective));
  });
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => {
    if (!request.url().startsWith(`${new URL(url).origin}/`)) faults.push(request.url());
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

export const control = (page, label) => page.getByLabel(label, { exact: true });

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export const shows = (locator, pattern) =>
  eventually(async () => assert.match(await locator.innerText(), pattern));

export const hasFocus = (locator) =>
  eventually(async () => assert.ok(await locator.evaluate((it) => it.matches(":focus"))));

export async function typeJson(page, json) {
  await page.locator("form").getByRole("button", { name: "JSON" }).click();
  await control(page, "Inputs as JSON").fill(json);
}

/** Runs the tool, and gives the text of the inputs that were sent. */
export async function run(page) {
  const sent = page.waitForRequest("**/explorer/run");
  await press(page, "Run");
  const inputs = /"inputs":(.*)}$/s.exec((await sent).postData())[1];
  await page.locator(".verdict:not(.busy)").waitFor();
  return inputs;
}

export async function copied(page, button) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await press(page, button);
  return eventually(async () => {
    const text = await page.evaluate(() => navigator.clipboard.readText());
    assert.notEqual(text, "");
    return text;
  });
}

/** What a screen reader says of a control after its name. */
export const description = (locator) =>
  locator.evaluate((it) => it.ariaDescribedByElements.map((one) => one.textContent).join(" "));

/** Every control has a name in the browser's own accessibility tree. */
export async function assertLabelled(page) {
  const session = await page.context().newCDPSession(page);
  const { nodes } = await session.send("Accessibility.getFullAXTree");
  const roles = /^(textbox|searchbox|combobox|button|link|tab|progressbar|image|Date)$/;
  const controls = nodes.filter((it) => !it.ignored && roles.test(it.role?.value));
  assert.ok(controls.length > 0);
  const byPlaceholder = (it) => it.name.sources.find((one) => one.value)?.type === "placeholder";
  const unnamed = controls.filter((it) => !it.name?.value || byPlaceholder(it));
  assert.deepEqual(unnamed, []);
}

/** Holds back the answers to matching requests, until `release` is called. */
export async function holdBack(page, route, pattern) {
  const [asked, released, answered] = [1, 2, 3].map(() => Promise.withResolvers());
  await page.route(`**/explorer/${route}`, async (it) => {
    if (!pattern.test(it.request().postData())) return it.fallback();
    const response = await it.fetch();
    asked.resolve();
    await released.promise;
    await it.fulfill({ response });
    answered.resolve();
  });
  const release = async () => {
    released.resolve();
    await answered.promise;
    // Long enough for the page to have acted on it, if it were going to.
    await sleep(300);
  };
  return { asked: asked.promise, release };
}
