// A real authorization server on loopback, and a user who approves whatever it asks.

import assert from "node:assert/strict";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

/** Where the issuer sends the user back to. Nothing is ever sent there. */
export const REDIRECT_URL = "http://127.0.0.1/callback";

/**
 * Starts an issuer that requires PKCE and a resource indicator, and lets clients register.
 * @param {string[]} scopes The scopes that it can grant.
 */
export async function startIssuer(scopes) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;

  /**
   * Replaces the signing key. The issuer also forgets its clients and sessions.
   * @param {"RS256" | "PS256" | "ES256" | "EdDSA"} alg
   */
  function rotateKey(alg) {
    const keys = [newKey("rsa")];
    if (alg === "ES256") keys.push(newKey("ec"));
    if (alg === "EdDSA") keys.push(newKey("ed25519"));
    const provider = new Provider(url, {
      jwks: { keys },
      scopes: ["openid", "offline_access", ...scopes],
      cookies: { keys: [randomUUID()] },
      pkce: { required: () => true },
      findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
      extraTokenClaims: (_, token) => ({ email: `${token.accountId}@example.org` }),
      features: {
        registration: { enabled: true },
        resourceIndicators: {
          enabled: true,
          getResourceServerInfo: (_, audience) => ({
            audience,
            scope: scopes.join(" "),
            accessTokenFormat: "jwt",
            jwt: { sign: { alg } },
          }),
        },
      },
    });
    server.removeAllListeners("request").on("request", provider.callback());
  }

  rotateKey("RS256");
  return { url, rotateKey, stop: () => server.close().closeAllConnections() };
}

/** @param {"rsa" | "ec" | "ed25519"} type */
function newKey(type) {
  const { privateKey } = generateKeyPairSync(type, { modulusLength: 2048, namedCurve: "P-256" });
  return { ...privateKey.export({ format: "jwk" }), kid: randomUUID() };
}

/**
 * Signs in as `ada` and consents, as a browser would.
 * @param {URL} url The authorization URL.
 * @returns {Promise<URLSearchParams>} The parameters that the issuer sends back to the client.
 */
export async function approve(url) {
  const { origin } = url;
  const cookies = new Map();
  let body;
  for (let step = 0; step < 12; step++) {
    if (url.href.startsWith(REDIRECT_URL)) return url.searchParams;
    assert.equal(url.origin, origin);
    const headers = { cookie: [...cookies.values()].join("; ") };
    const method = body ? "POST" : "GET";
    const response = await fetch(url, { method, body, headers, redirect: "manual" });
    for (const cookie of response.headers.getSetCookie()) {
      cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    }
    const [location, page] = [response.headers.get("location"), await response.text()];
    const prompt = page.match(/name="prompt" value="(\w+)"/)?.[1];
    assert.ok(location || prompt, page);
    url = new URL(location ?? url, url);
    body = prompt && new URLSearchParams({ prompt, login: "ada", password: "any" });
  }
  assert.fail("the issuer never sent the user back");
}
