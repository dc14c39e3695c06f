// Runs the built site, with a relay between it and UDL that shows which queries the site sends and can delay an answer.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { eventually, send, siteUrl, udlUrl } from "./servers.js";

const queries = [];
let trap;
let down = false;

async function relay(request, response) {
  const body = await text(request);
  if (down) return response.writeHead(503, { Connection: "close" }).end("an outage that the check made");
  queries.push(body);
  const answer = await send(udlUrl + request.url, { method: "POST", headers: { "Content-Type": "application/json" }, body });
  const reply = await answer.text();
  if (trap && body.includes(trap.words)) {
    const { caught } = trap;
    trap = undefined;
    await new Promise((release) => caught(release));
  }
  response.writeHead(answer.status, { "Content-Type": "application/json", Connection: "close" }).end(reply);
}

/** Holds back UDL's next answer to a query with these words. Resolves, once it has, to the function that lets it through. */
export function holdAnswer(words) {
  return new Promise((caught) => (trap = { words, caught }));
}

export async function duringOutage(use) {
  down = true;
  await use();
  down = false;
}

/** The queries that the site sends to UDL for one visit. */
export async function queriesFor(path) {
  const before = queries.length;
  const response = await send(siteUrl + path);
  await response.arrayBuffer();
  if (response.status !== 200) throw new Error(`${path} answered ${response.status}`);
  return queries.slice(before);
}

/** Returns the function that stops the site. */
export async function startSite(folder) {
  const server = createServer((request, response) => relay(request, response).catch(() => response.destroy())).listen(0, "127.0.0.1");
  await once(server, "listening");
  const env = { ...process.env, UDL_URL: `http://127.0.0.1:${server.address().port}` };
  const { hostname, port } = new URL(siteUrl);
  const site = spawn("node_modules/.bin/next", ["start", "-H", hostname, "-p", port], { cwd: folder, env, stdio: ["ignore", "ignore", "inherit"] });
  const exited = once(site, "exit");
  process.on("exit", () => site.kill("SIGKILL"));

  await eventually("the site to start", () => {
    if (site.exitCode !== null) throw new Error("the site stopped");
    return send(`${siteUrl}/icon.svg`).then((response) => response.ok, () => false);
  });
  return async () => {
    site.kill("SIGKILL");
    server.close().closeAllConnections();
    await exited;
  };
}
