import assert from "node:assert/strict";
import { test } from "node:test";

import * as undici from "undici";

import {
  allowingForFetch,
  clients,
  control,
  crawlrules,
  expected,
  origins,
  paths,
  requests,
  resolver,
  untilAsked,
} from "./site.mjs";

const { Crawler, inspect, inspectMany, USER_AGENT, Visit } = crawlrules;
const DAY = 86_400_000;

for (const [name, client] of Object.entries({ ...clients, "undici fetch": { fetch: undici.fetch } })) {
  test(`${name}: the scripted site gives the shared verdicts`, async () => {
    const isFetch = name.endsWith("fetch");
    // fetch hides that a gzip stream was cut.
    const rows = [...expected.verdicts, ...expected.faults].filter(
      ({ url }) => !(isFetch && url.endsWith("/gzip/cut")),
    );
    const found = rows.map(async (row) => {
      const { url, verdict, hops, finalUrl } = await inspect(row.url, "Googlebot", {
        ...client,
        timeout: 2000,
      });
      const failure = isFetch ? allowingForFetch(row, verdict.failure) : verdict.failure;
      const all = { ...verdict, url, failure, hops: hops.length, final_url: finalUrl };
      return Object.fromEntries(Object.keys(row).map((field) => [field, all[field]]));
    });
    assert.deepEqual(await Promise.all(found), rows);
  });
}

for (const [name, client] of Object.entries(clients)) {
  test(`${name}: a gzip bomb of 1 GiB is read only to the size limit`, async () => {
    const visit = await inspect(`${origins.site}/gzip/bomb`, "Googlebot", client);
    assert.equal(visit.verdict.sizeLimited, true);
    assert.ok(process.resourceUsage().maxRSS < 512 * 1024, "the process once held half of the bomb");
  });

  test(`${name}: it keeps no cookie, retries no answer and does not pose as Googlebot`, async () => {
    await inspect(`${origins.site}/set-cookie`, "Googlebot", client);
    await inspect(`${origins.site}/status/503`, "Googlebot", client);
    assert.deepEqual(
      (await requests("site")).map(({ path, headers }) => [path, headers.cookie, headers["user-agent"]]),
      ["/robots.txt", "/set-cookie", "/ok", "/robots.txt", "/status/503"].map((path) => [
        path,
        undefined,
        USER_AGENT,
      ]),
    );
    assert.match(USER_AGENT, /^crawlrules\//);
  });

  test(`${name}: 500 concurrent visits fetch robots.txt once`, async () => {
    const urls = Array.from({ length: 500 }, (_, at) => `${origins.slow}/page/${at}`);
    const visits = await inspectMany(urls, "Googlebot", { ...client, concurrency: 500 });
    assert.deepEqual(
      visits.map((visit) => [visit.url, visit.verdict.outcome]),
      urls.map((url) => [url, "ok"]),
    );
    assert.equal((await paths("slow")).filter((path) => path === "/robots.txt").length, 1);
  });

  test(
    `${name}: cancelling the visit that fetches robots.txt frees the others`,
    { timeout: 10_000 },
    async () => {
      await control("/set?slow_seconds=25");
      const shared = { ...client, crawler: new Crawler() };
      const controller = new AbortController();
      const first = inspect(`${origins.slow}/first`, undefined, { ...shared, signal: controller.signal });
      await untilAsked("slow", "/robots.txt");
      await control("/set?slow_seconds=0");
      const others = inspectMany([`${origins.slow}/a`, `${origins.slow}/private/b`], undefined, shared);
      const reason = new Error("enough");
      controller.abort(reason);
      await assert.rejects(first, (error) => error === reason);
      assert.deepEqual(
        (await others).map((visit) => visit.verdict.outcome),
        ["ok", "blocked"],
      );
      assert.deepEqual(await paths("slow"), ["/robots.txt", "/robots.txt", "/a"]);
    },
  );

  test(`${name}: the caller's own deadline starts no outage`, async () => {
    const shared = { ...client, crawler: new Crawler() };
    const hurried = inspect(`${origins.slow}/a`, undefined, { ...shared, signal: AbortSignal.timeout(100) });
    await assert.rejects(hurried, { name: "TimeoutError" });
    assert.equal((await inspect(`${origins.slow}/a`, undefined, shared)).verdict.outcome, "ok");
  });

  test(
    `${name}: Crawl-delay 86400 returns at once with a time to come back`,
    { timeout: 10_000 },
    async () => {
      const started = Date.now();
      const options = { ...client, concurrency: 1 };
      const [first, second] = await inspectMany(
        [`${origins.delay}/a`, `${origins.delay}/b`],
        "ExampleBot",
        options,
      );
      assert.equal(first.verdict.outcome, "ok");
      assert.equal(second.verdict, null);
      assert.ok(second.retryAt >= started + DAY && second.retryAt <= Date.now() + DAY);
      assert.deepEqual(await paths("delay"), ["/robots.txt", "/a"]);
    },
  );
}

test("a wait for pace can be cancelled", { timeout: 10_000 }, async () => {
  const crawler = new Crawler("ExampleBot");
  await inspect(`${origins.delay}/a`, undefined, { crawler });
  const options = { crawler, maxWait: Infinity, signal: AbortSignal.timeout(100) };
  await assert.rejects(inspectMany([`${origins.delay}/b`], undefined, options), { name: "TimeoutError" });
});

test("a name that does not resolve holds the visit, with the cause", async () => {
  const { verdict } = await inspect("http://missing.test/", "Googlebot", { lookup: resolver({}) });
  assert.deepEqual([verdict.outcome, verdict.failure], ["robots_unreachable", "dns_not_found"]);
});

test("the deadline holds against a fetch that ignores its signal", async () => {
  const { verdict } = await inspect(origins.site, "Googlebot", {
    fetch: () => new Promise(() => {}),
    timeout: 50,
  });
  assert.deepEqual([verdict.outcome, verdict.failure], ["robots_unreachable", "timeout"]);
});

test("a bug in the given fetch is thrown as it is, and starts no outage", async () => {
  const crawler = new Crawler();
  const bug = new ReferenceError("proxy is not defined");
  const broken = inspect(origins.site, undefined, { crawler, fetch: () => Promise.reject(bug) });
  await assert.rejects(broken, (error) => error === bug);
  assert.equal((await inspect(origins.site, undefined, { crawler })).verdict.outcome, "ok");
});

test("a fetch that follows redirects itself is refused", async () => {
  const options = { fetch: (url) => fetch(url) };
  await assert.rejects(inspect(`${origins.site}/moved`, "Googlebot", options), /redirect: "manual"/);
});

test("one bad URL does not cost inspectMany the rest", async () => {
  const [bad, good] = await inspectMany(["example.test/page", new URL(origins.site)]);
  assert.equal(bad.code, "ERR_INVALID_URL");
  assert.ok(good instanceof Visit);
});

test("settings that cannot be honoured are refused before any request", async () => {
  await assert.rejects(inspect(origins.site, "bingbot", { crawler: new Crawler() }), TypeError);
  await assert.rejects(
    inspect(origins.site, undefined, { crawler: new Crawler(), profile: "rfc9309" }),
    TypeError,
  );
  await assert.rejects(inspect(origins.site, { timeout: 1000 }), TypeError);
  await assert.rejects(inspect(origins.site, "Googlebot", { timeout: 0 }), RangeError);
  await assert.rejects(inspectMany([origins.site], "Googlebot", { concurrency: 0 }), RangeError);
  await assert.rejects(inspect(origins.site, "Googlebot", { signal: AbortSignal.abort() }), {
    name: "AbortError",
  });
  assert.deepEqual(await paths("site"), []);
});
