// Runs examples/crawlee as its user would.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { project, root, runNode } from "./project.mjs";
import { control, origins, paths, requests } from "./site.mjs";

cpSync(join(root, "examples/crawlee"), project, { recursive: true });

async function crawl(...urls) {
  const { code, stdout, stderr } = await runNode("crawl.mjs", ...urls);
  assert.equal(stderr, "");
  const lines = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return { code, lines, results: lines.map(({ url, result }) => [url, result]).toSorted() };
}

test("it fetches no disallowed page, and accounts for every URL", async () => {
  const links = {
    "/ok": "fetched",
    "/moved": "fetched",
    "/private/page": "blocked",
    "/to-blocked": "blocked",
    "/to-other-blocked": "blocked",
    "/to-outage": "postponed",
    "/loop/a": "failed",
  };
  const start = `/links?to=${Object.keys(links)}`;
  const { results } = await crawl(origins.site + start);
  const all = Object.entries({ [start]: "fetched", ...links });
  assert.deepEqual(results, all.map(([path, result]) => [origins.site + path, result]).toSorted());

  const asked = await requests("site");
  assert.deepEqual(
    asked.filter(({ path }) => path.startsWith("/private/")),
    [],
  );
  assert.equal(asked.filter(({ path }) => path === "/robots.txt").length, 1);
  assert.ok(asked.every(({ headers }) => headers["user-agent"] === "ExampleBot/1.0"));
  assert.deepEqual([await paths("other"), await paths("outage")], [["/robots.txt"], ["/robots.txt"]]);
});

test("it fetches no page while robots.txt answers 503, and can take them up afterwards", async () => {
  const [open, closed] = [`${origins.outage}/ok`, `${origins.outage}/private/page`];
  const held = await crawl(open, closed);
  assert.deepEqual(held.results, [
    [open, "postponed"],
    [closed, "postponed"],
  ]);
  assert.ok(held.lines.every(({ retryAt }) => Date.parse(retryAt) > Date.now()));
  assert.equal(held.code, 75);
  assert.deepEqual(await paths("outage"), ["/robots.txt"]);

  await control("/set?outage=0");
  const resumed = await crawl(...held.lines.map(({ url }) => url));
  assert.deepEqual(resumed.results, [
    [open, "fetched"],
    [closed, "blocked"],
  ]);
  assert.equal(resumed.code, 0);
});

test("it postpones what Crawl-delay puts a day away", async () => {
  const start = `${origins.delay}/links?to=/ok`;
  assert.deepEqual((await crawl(start)).results, [
    [start, "fetched"],
    [`${origins.delay}/ok`, "postponed"],
  ]);
  assert.deepEqual(await paths("delay"), ["/robots.txt", "/links?to=/ok"]);
});
