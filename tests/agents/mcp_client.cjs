// usage: node mcp_client.cjs handshake|stateless
// Has Claude Code do a job through `muntin mcp`, with an official client that speaks that kind of revision.
// The SDKs are found through NODE_PATH.
const assert = require("node:assert/strict");

const stateless = process.argv[2] === "stateless";
const { Client } = require(stateless ? "@modelcontextprotocol/client" : "@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require(
  stateless ? "@modelcontextprotocol/client/stdio" : "@modelcontextprotocol/sdk/client/stdio.js",
);

async function connect() {
  const options = stateless ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {};
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(new StdioClientTransport({ command: "muntin", args: ["mcp"], env: process.env }));
  return client;
}

function attempt(client, name, args, options) {
  const request = { name, arguments: args };
  return stateless ? client.callTool(request, options) : client.callTool(request, undefined, options);
}

async function call(client, name, args = {}) {
  const result = await attempt(client, name, args);
  assert.equal(result.isError, false, result.content[0].text);
  return JSON.parse(result.content[0].text);
}

async function turn(client, text) {
  const { id } = await call(client, "send", { target: "api", text });
  return (await call(client, "wait", { target: "api", id, timeout: 50 })).result;
}

async function awaitEvent(client, after, type) {
  for (let events = []; !events.some((event) => event.type === type); )
    ({ events, last: after } = await call(client, "observe", { after, events: 1, timeout: 50 }));
}

async function main() {
  let client = await connect();
  const names = (await client.listTools()).tools.map((tool) => tool.name);
  assert.ok(names.includes("new") && !names.includes("approve"));
  await assert.rejects(attempt(client, "approve", { target: "api" }), /operator/);
  assert.equal((await attempt(client, "status", { target: "api" })).isError, true);

  await call(client, "new", { name: "api", profile: "claude", cwd: "demo", command: ["--permission-mode", "manual"] });
  await call(client, "wait", { target: "api", state: "ready", timeout: 50 });
  assert.equal(await turn(client, "hello"), "finished");
  const reply = (await call(client, "last-message", { target: "api" })).text;
  assert.notEqual(reply.trim(), "");
  const { pid } = await call(client, "status", { target: "api" });

  const { last } = await call(client, "observe");
  const cancellation = new AbortController();
  const waiting = attempt(client, "propose", { title: "Deploy" }, { signal: cancellation.signal });
  await awaitEvent(client, last, "proposal");
  cancellation.abort();
  await assert.rejects(waiting);
  await awaitEvent(client, last, "proposal_closed");
  await client.close();

  client = await connect();
  assert.deepEqual((await call(client, "list")).map((session) => [session.name, session.pid]), [["api", pid]]);
  assert.equal((await call(client, "last-message", { target: "api" })).text, reply);
  assert.equal((await call(client, "fork", { target: "api", name: "copy" })).name, "copy");
  assert.equal(await turn(client, "mock:bash"), "blocked");
  await client.close();
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
