// Connects an official TypeScript client of the given `major` version. It speaks the protocol
// `version`, over either `stdio` (a command and its arguments) or HTTP at `url`.
export async function connect({ major, version, stdio, url }) {
  const modules =
    major === 1
      ? ["index", "stdio", "streamableHttp"].map(
          (it) => `@modelcontextprotocol/sdk/client/${it}.js`,
        )
      : ["@modelcontextprotocol/client", "@modelcontextprotocol/client/stdio"];
  const sdk = Object.assign({}, ...(await Promise.all(modules.map((name) => import(name)))));

  const options = version === "2026-07-28" ? { versionNegotiation: { mode: "auto" } } : {};
  const client = new sdk.Client({ name: "interop", version: "1" }, options);
  await client.connect(
    stdio
      ? new sdk.StdioClientTransport({ command: stdio[0], args: stdio.slice(1) })
      : new sdk.StreamableHTTPClientTransport(new URL(url)),
  );
  return client;
}
