// The processes that the console is checked against, all on loopback.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

export const patience = 90_000;

/** @type {Set<import("node:child_process").ChildProcess>} */
const running = new Set();

/** @param {string} what @param {() => unknown} holds */
export async function until(what, holds) {
  for (const deadline = Date.now() + patience; !(await holds()); await sleep(100)) assert.ok(Date.now() < deadline, `gave up waiting for ${what}`);
}

/** A webhook target that answers with `status`. */
export async function startTarget() {
  const server = createServer((request, response) => request.resume().on("end", () => response.writeHead(target.status).end()));
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const target = { url: `http://127.0.0.1:${port}`, status: 204, close: () => once(server.close(), "close") };
  return target;
}

/** @param {import("node:child_process").ChildProcess} child */
async function end(child) {
  if (!running.has(child)) return;
  child.kill("SIGCONT");
  child.kill();
  await once(child, "exit");
}

export const stopAll = () => Promise.all([...running].map(end));

/** One server, with a folder and an address that it keeps through restarts. */
export class Udl {
  token = "";
  /** @type {import("node:child_process").ChildProcess | undefined} */
  process;

  /** @param {string} program @param {string} folder @param {string} url */
  constructor(program, folder, url) {
    this.program = program;
    this.folder = folder;
    this.url = url;
  }

  /** @param {string} work The folder that holds the program. @param {string} name */
  static async prepare(work, name) {
    await mkdir(`${work}/${name}`);
    const placeholder = await startTarget();
    await placeholder.close();
    return new Udl(`${work}/udl`, `${work}/${name}`, placeholder.url);
  }

  /** Runs a command in the server's folder. @param {string[]} args */
  spawn(...args) {
    const child = spawn(this.program, args, { cwd: this.folder, stdio: ["pipe", "ignore", "pipe"] });
    let output = "";
    child.stderr.on("data", (text) => (output += text));
    running.add(child);
    child.on("exit", (status) => {
      running.delete(child);
      if (status) console.error(`udl ${args[0]} ended with ${status}:\n${output}`);
    });
    return child;
  }

  /** @param {string} probe The path that answers 200 once the server is of use. @param {string[]} args */
  async start(probe, ...args) {
    const child = (this.process = this.spawn(...args, "--listen", new URL(this.url).host));
    await until(`udl ${args[0]}`, () => {
      assert.ok(running.has(child), `udl ${args[0]} has ended`);
      return fetch(this.url + probe).then((response) => response.ok, () => false);
    });
  }

  /** @param {string[]} args */
  async startDemo(...args) {
    await this.start("/ready", "demo", "--still", ...args);
    this.token = await readFile(`${this.folder}/.udl-demo/udl-demo/admin_token`, "utf8");
  }

  stop = async () => this.process && end(this.process);

  /** Sends an admin's request that must succeed. @param {string} path @param {RequestInit} request @returns {Promise<any>} */
  async admin(path, request = {}) {
    const response = await fetch(this.url + path, { ...request, headers: { Authorization: `Bearer ${this.token}`, ...request.headers } });
    const text = await response.text();
    assert.ok(response.ok, `${path}: ${text}`);
    return text && JSON.parse(text);
  }

  /** @param {string} path @param {unknown} body @param {Record<string, string>} headers */
  post = (path, body, headers = {}) => this.admin(path, { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json", ...headers } });

  /** Edits the demo's shop. @param {string} sku @param {string} price */
  setPrice = (sku, price) => this.admin("/demo/price", { method: "POST", body: new URLSearchParams({ sku, price }) });
}
