// Takes the official TypeScript client through OAuth, between `serve` and oidc-provider.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import {
  Client,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { approve, REDIRECT_URL, startIssuer } from "./issuer.js";

assert.ok(process.env.BINARIES, "run this with .ci/interop/run oauth");
const program = join(process.env.BINARIES, "examples", "oauth");

/**
 * Starts an issuer and a server that trusts it, for the length of a test.
 * @param {import("node:test").TestContext} t
 */
async function deploy(t) {
  const issuer = await startIssuer(["notes:read", "notes:write"]);
  t.after(issuer.stop);
  // The public URL contains the port, so the port must be chosen before the server starts.
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const address = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), "close");
  const url = `http://${address}/mcp`;
  const flags = ["--listen", address, "--oauth-issuer", issuer.url, "--public-url", url];
  const server = spawn(program, ["serve", "mcp", ...flags], { env: {}, timeout: 60_000 });
  t.after(() => server.kill());
  const log = [];
  for await (const line of createInterface(server.stderr)) {
    if (line.includes("listening on")) return { issuer, url, server };
    log.push(line);
  }
  assert.fail(log.join("\n"));
}

/** What a host remembers about one server. It implements the client's `OAuthClientProvider`. */
class Host {
  redirectUrl = REDIRECT_URL;
  clientMetadata = { redirect_uris: [REDIRECT_URL], token_endpoint_auth_method: "none" };
  saved = {};
  clientInformation = () => this.saved.client;
  saveClientInformation = (client) => Object.assign(this.saved, { client });
  tokens = () => this.saved.tokens;
  saveTokens = (tokens) => Object.assign(this.saved, { tokens });
  codeVerifier = () => this.saved.verifier;
  saveCodeVerifier = (verifier) => Object.assign(this.saved, { verifier });
  discoveryState = () => this.saved.discovery;
  saveDiscoveryState = (discovery) => Object.assign(this.saved, { discovery });
  redirectToAuthorization = (authorization) => Object.assign(this.saved, { authorization });
}

/**
 * Connects without a token, and signs in at the issuer that the 401 leads to.
 * @param {string} url
 * @param {Host} host
 * @param {string} [scope] Narrows the request, as a user who approves only some scopes does.
 */
async function signIn(url, host, scope) {
  const transport = new StreamableHTTPClientTransport(new URL(url), { authProvider: host });
  const client = new Client({ name: "interop", version: "1" });
  await assert.rejects(client.connect(transport), UnauthorizedError);
  const authorization = new URL(host.saved.authorization);
  if (scope) authorization.searchParams.set("scope", scope);
  await transport.finishAuth(await approve(authorization));
  return host.tokens().access_token;
}

/**
 * @param {string} url
 * @param {string} token
 */
function ping(url, token) {
  return fetch(url, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }),
  });
}

for (const [version, options] of [
  ["2025-11-25", {}],
  ["2026-07-28", { versionNegotiation: { mode: "auto" } }],
]) {
  test(`a client of ${version} signs in, calls, and steps up after a 403`, async (t) => {
    const { issuer, url } = await deploy(t);
    const host = new Host();
    await signIn(url, host, "notes:read");
    const asked = Object.fromEntries(host.saved.authorization.searchParams);
    assert.equal(asked.client_id, host.saved.client.client_id);
    assert.equal(asked.code_challenge_method, "S256");
    assert.equal(asked.resource, url);
    assert.equal(asked.scope, "notes:read notes:write");

    const client = new Client({ name: "interop", version: "1" }, options);
    const transport = new StreamableHTTPClientTransport(new URL(url), { authProvider: host });
    await client.connect(transport);
    t.after(() => client.close());
    assert.equal(client.getNegotiatedProtocolVersion(), version);
    const call = async (name) => (await client.callTool({ name, arguments: {} })).content[0].text;
    const listed = (await client.listTools()).tools.map((tool) => tool.name);
    assert.deepEqual(listed, ["read_note", "whoami"]);
    assert.equal(await call("whoami"), `${issuer.url}#ada <ada@example.org>`);

    await assert.rejects(call("write_note"), UnauthorizedError);
    await transport.finishAuth(await approve(host.saved.authorization));
    assert.equal(await call("write_note"), "written");
    assert.equal(await call("read_note"), "read");
  });
}

test("a token for another server of the same issuer is refused", async (t) => {
  const { url } = await deploy(t);
  const host = Object.assign(new Host(), { validateResourceURL: () => new URL("/other", url) });
  const response = await ping(url, await signIn(url, host));
  assert.equal(response.status, 401);
  assert.match(response.headers.get("www-authenticate"), /invalid_token.*another audience/);
});

test("each new key is accepted, and the key that it replaced is not", async (t) => {
  const { issuer, url } = await deploy(t);
  let previous = await signIn(url, new Host());
  assert.equal((await ping(url, previous)).status, 200);
  for (const algorithm of ["RS256", "PS256", "ES256", "EdDSA"]) {
    issuer.rotateKey(algorithm);
    const token = await signIn(url, new Host());
    assert.equal(JSON.parse(Buffer.from(token.split(".")[0], "base64url")).alg, algorithm);
    assert.equal((await ping(url, token)).status, 200, algorithm);
    assert.equal((await ping(url, previous)).status, 401, algorithm);
    previous = token;
  }
});

test("an issuer that is down gives 503, and the log says why", { timeout: 30_000 }, async (t) => {
  const { issuer, url, server } = await deploy(t);
  const token = await signIn(url, new Host());
  issuer.stop();
  const logged = once(createInterface(server.stderr), "line");
  assert.equal((await ping(url, token)).status, 503);
  assert.match((await logged)[0], /cannot download the OAuth issuer's keys.*refused/);
});

test("flags that cannot work together are usage errors", () => {
  const issuer = ["--oauth-issuer", "http://127.0.0.1:1"];
  const publicUrl = ["--public-url", "http://127.0.0.1:2/mcp"];
  for (const [flags, message] of [
    [issuer, /--public-url/],
    [publicUrl, /--oauth-issuer/],
    [[...issuer, ...publicUrl, "--no-auth"], /cannot be used with/],
    [[...issuer, ...publicUrl, "explorer"], /mcp, which is not served/],
    [["--oauth-issuer", "http://id.test", ...publicUrl], /must start with https/],
  ]) {
    const options = { env: {}, encoding: "utf8", timeout: 10_000 };
    const ran = spawnSync(program, ["serve", "--listen", "127.0.0.1:0", ...flags], options);
    assert.equal(ran.status, 2, ran.stderr);
    assert.match(ran.stderr, message);
  }
});
