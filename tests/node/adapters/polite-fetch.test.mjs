import assert from "node:assert/strict";
import { test } from "node:test";

import { clients, crawlrules, origins, paths, requests } from "./site.mjs";

const { politeFetch, VisitError } = crawlrules;
const { site } = origins;

async function refusal(pending, code) {
  const error = await pending.then(
    () => assert.fail("it gave a response"),
    (thrown) => thrown,
  );
  assert.ok(error instanceof VisitError, error);
  assert.equal(error.code, code);
  return error;
}

for (const [name, client] of Object.entries(clients)) {
  test(`${name}: it gives a real Response from the end of the chain`, async () => {
    const response = await politeFetch(client)(new Request(`${site}/temporary`));
    for (const copy of [response.clone(), response]) {
      assert.ok(copy instanceof Response);
      assert.deepEqual([copy.status, copy.ok, copy.url, copy.redirected], [200, true, `${site}/ok`, true]);
      assert.equal(copy.headers.get("content-type"), "text/html; charset=utf-8");
      assert.match(await copy.text(), /^<!doctype html>.*<\/p>$/);
      assert.equal(copy.visit.hops.length, 2);
    }
  });

  test(`${name}: every status is a Response`, async () => {
    for (const status of [204, 205, 304, 404, 503, 999]) {
      const response = await politeFetch(client)(`${site}/status/${status}#part`);
      assert.deepEqual([response.status, response.ok, response.redirected], [status, status < 300, false]);
    }
  });

  test(`${name}: each refusal has its code and its visit`, async () => {
    for (const [url, code, outcome] of [
      [`${site}/private/page`, "ERR_BLOCKED", "blocked"],
      [`${site}/to-blocked`, "ERR_BLOCKED", "blocked"],
      [`${origins.outage}/ok`, "ERR_ROBOTS_UNREACHABLE", "robots_unreachable"],
      [`${site}/chain/11`, "ERR_REDIRECT", "redirect_error"],
      [`${site}/fault/truncated`, "ERR_NETWORK", "network_error"],
    ]) {
      assert.equal((await refusal(politeFetch(client)(url), code)).visit.verdict.outcome, outcome);
    }
    assert.ok(!(await paths("site")).includes("/private/page"));
    assert.deepEqual(await paths("outage"), ["/robots.txt"]);
  });

  test(
    `${name}: Crawl-delay 86400 rejects at once with a time to come back`,
    { timeout: 10_000 },
    async () => {
      const fetch = politeFetch(client);
      const started = Date.now();
      for (const path of ["/moved", "/ok"]) {
        const { visit } = await refusal(fetch(origins.delay + path), "ERR_MAX_WAIT");
        assert.ok(visit.retryAt >= started + 86_400_000);
      }
      assert.deepEqual(await paths("delay"), ["/robots.txt", "/moved"]);
    },
  );

  test(`${name}: a body is whole or refused, never cut`, async () => {
    await refusal(politeFetch(client)(`${site}/gzip/bomb`), "ERR_BODY_TOO_LARGE");
    const whole = await (await fetch(`${site}/ok`)).text();
    assert.equal(
      await (await politeFetch({ ...client, maxBytes: whole.length })(`${site}/ok`)).text(),
      whole,
    );
    await refusal(politeFetch({ ...client, maxBytes: whole.length - 1 })(`${site}/ok`), "ERR_BODY_TOO_LARGE");
  });

  test(`${name}: a POST is sent once, as it is, and robots.txt is asked for plainly`, async () => {
    const init = {
      method: "POST",
      body: "tide=high",
      headers: { "if-none-match": '"1"', range: "bytes=0-4" },
    };
    const response = await politeFetch(client)(`${site}/temporary`, init);
    assert.deepEqual([response.status, response.headers.get("location")], [302, "/moved"]);
    const fields = ["content-length", "if-none-match", "range"];
    assert.deepEqual(
      (await requests("site")).map(({ method, path, headers }) => [
        method,
        path,
        ...fields.map((field) => headers[field]),
      ]),
      [
        ["GET", "/robots.txt", undefined, undefined, undefined],
        ["POST", "/temporary", "9", '"1"', "bytes=0-4"],
      ],
    );
    await refusal(politeFetch(client)(`${site}/private/form`, init), "ERR_BLOCKED");
  });

  test(`${name}: the request's signal cancels it`, async () => {
    const signal = AbortSignal.timeout(100);
    await assert.rejects(politeFetch(client)(`${site}/drip`, { signal }), (error) => error === signal.reason);
  });
}

test("it honours the redirect setting", async () => {
  const fetch = politeFetch();
  for (const path of ["/moved", "/location/missing"]) {
    assert.equal((await fetch(site + path, { redirect: "manual" })).status, 301);
    await refusal(fetch(site + path, { redirect: "error" }), "ERR_REDIRECT");
  }
  assert.ok(!(await paths("site")).includes("/ok"));
});

test("it waits out Retry-After", async () => {
  const fetch = politeFetch();
  const started = Date.now();
  assert.equal((await fetch(`${site}/status/429?retry_after=1`)).status, 429);
  await fetch(`${site}/ok`);
  assert.ok(Date.now() - started >= 1000);
  assert.deepEqual(await paths("site"), ["/robots.txt", "/status/429?retry_after=1", "/ok"]);
});

test("the answer to a HEAD is no soft 404 for having no body", async () => {
  const fetch = async (url) => new Response(null, { status: url.endsWith("/robots.txt") ? 404 : 200 });
  const { visit } = await politeFetch({ fetch })(site, { method: "HEAD" });
  assert.equal(visit.verdict.outcome, "ok");
});

test("it obeys the rules of the crawler that it speaks as", () => {
  const { crawler } = politeFetch();
  assert.deepEqual([crawler.agent, crawler.profile], ["crawlrules", "rfc9309"]);
  assert.equal(politeFetch({ headers: { "User-Agent": "ExampleBot/1.0" } }).crawler.agent, "ExampleBot");
});

test("an error status stands, but its broken body cannot be read", async () => {
  const hex = Buffer.from("HTTP/1.1 404 Not Found\r\nContent-Length: 99\r\n\r\nshort").toString("hex");
  const response = await politeFetch({ timeout: 500 })(`${origins.site}/raw?hex=${hex}`);
  assert.equal(response.status, 404);
  await assert.rejects(response.text(), { code: "ERR_NETWORK" });
});

test("an empty POST states its length", async () => {
  await politeFetch()(`${origins.site}/ok`, { method: "POST" });
  assert.equal((await requests("site")).at(-1).headers["content-length"], "0");
});
