// Starts the loopback site for one test file, with an empty log for each test.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { after, beforeEach } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));

// This folder has a package.json of its own, so the package's name resolves only from the root.
export const crawlrules = createRequire(beside("../../../package.json"))("crawlrules");

const server = spawn("python3", [beside("../../site/server.py")], { stdio: ["pipe", "pipe", "inherit"] });
export const origins = JSON.parse((await once(createInterface(server.stdout), "line"))[0]);
after(() => server.stdin.end());

export const control = async (path) => (await fetch(origins.control + path)).json();
beforeEach(() => control("/reset"));

export const expected = JSON.parse(readFileSync(beside("../../site/expected.json"), "utf8"), (_, value) =>
  typeof value === "string" ? value.replace(/\{(\w+)\}/, (_match, name) => origins[name]) : value,
);

/** What one origin has been asked for, in order. */
export const requests = async (origin) => (await control("/log")).filter((entry) => entry.origin === origin);
export const paths = async (origin) => (await requests(origin)).map((entry) => entry.path);

export async function untilAsked(origin, path) {
  while (!(await paths(origin)).includes(path)) await sleep(10);
}

/** A resolver that knows only these names, and asks no name server. */
export function resolver(addresses, code = "ENOTFOUND") {
  return (host, options, callback) => {
    const known = [addresses[host] ?? []].flat().map((address) => ({ address, family: 4 }));
    if (known.length === 0)
      setImmediate(callback, Object.assign(new Error(`getaddrinfo ${code} ${host}`), { code }));
    else if (options.all) setImmediate(callback, null, known);
    else setImmediate(callback, null, known[0].address, 4);
  };
}

/** The options that choose each of the two clients. */
export const clients = { fetch: { fetch }, engine: { lookup: resolver({}) } };

const NEAREST_FOR_FETCH = { "empty-reply": "reset", "reset-in-body": "truncated" };

/** fetch throws one error for some pairs of faults. This gives a fault's exact kind for its nearest one. */
export function allowingForFetch({ url, failure }, found) {
  return found !== null && found === NEAREST_FOR_FETCH[url.split("/").at(-1)] ? failure : found;
}
