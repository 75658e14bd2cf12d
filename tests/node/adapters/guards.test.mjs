// Credentials and private addresses, for every fetcher.

import assert from "node:assert/strict";
import { test } from "node:test";

import * as undici from "undici";

import { clients, control, crawlrules, origins, paths, requests, resolver } from "./site.mjs";

const { inspect, politeFetch } = crawlrules;
const SECRETS = { authorization: "Bearer secret", cookie: "id=secret", "x-api-key": "secret" };
const headers = { ...SECRETS, "user-agent": "ExampleBot/1.0" };

const FETCHERS = {
  inspect: (url, options) => inspect(url, "Googlebot", { ...options, headers }),
  politeFetch: (url, options) =>
    politeFetch(options)(url, { headers }).then(
      (response) => response.visit,
      (error) => error.visit ?? Promise.reject(error),
    ),
};

const secretsSent = async () =>
  (await control("/log")).map((request) => [
    `${request.origin} ${request.path}`,
    Object.keys(SECRETS).filter((name) => name in request.headers).length,
  ]);

const lookup = resolver({ "public.test": "127.0.0.1", "internal.test": "127.0.0.1" });
const dispatcher = new undici.Agent({ connect: { lookup } });
const RESOLVING = {
  fetch: { lookup, fetch: (url, init) => fetch(url, { ...init, dispatcher }) },
  engine: { lookup },
};
const publicSite = origins.site.replace("127.0.0.1", "public.test");

for (const [fetcher, visit] of Object.entries(FETCHERS)) {
  for (const [name, client] of Object.entries(clients)) {
    test(`${fetcher}, ${name}: secrets stop at the first hop to another origin`, async () => {
      await visit(`${origins.site}/to-other-and-back`, client);
      assert.deepEqual(await secretsSent(), [
        ["site /robots.txt", 3],
        ["site /to-other-and-back", 3],
        ["other /robots.txt", 0],
        ["other /to-site", 0],
        ["site /ok", 0],
      ]);
      assert.equal((await requests("other"))[0].headers["user-agent"], "ExampleBot/1.0");
    });

    test(`${fetcher}, ${name}: secrets do not follow robots.txt to another origin`, async () => {
      await visit(`${origins.moved}/ok`, client);
      assert.deepEqual(await secretsSent(), [
        ["moved /robots.txt", 3],
        ["other /robots.txt", 0],
        ["moved /ok", 3],
      ]);
    });

    test(`${fetcher}, ${name}: a hop to a name with a private address is never requested`, async () => {
      const { verdict } = await visit(`${publicSite}/to-name`, RESOLVING[name]);
      assert.equal(verdict.outcome, "redirect_error");
      assert.deepEqual(await paths("other"), []);
    });

    test(`${fetcher}, ${name}: a chain that is said to start private may stay private`, async () => {
      const { verdict } = await visit(`${publicSite}/to-name`, { ...RESOLVING[name], private: true });
      assert.equal(verdict.outcome, "ok");
      assert.deepEqual(await paths("other"), ["/robots.txt", "/ok"]);
    });
  }
}

/** It opens no connection. */
async function redirectingFetch(url) {
  if (url.endsWith("/robots.txt")) return new Response(null, { status: 404 });
  return url === "http://public.test/" ? Response.redirect("http://next.test/") : new Response("Tide tables");
}

test("a hop is followed only if all of its name's addresses are public", async () => {
  for (const [addresses, outcome] of [
    [["203.0.113.7"], "ok"],
    [["203.0.113.7", "127.0.0.1"], "redirect_error"],
  ]) {
    const options = { fetch: redirectingFetch, lookup: resolver({ "next.test": addresses }) };
    assert.equal((await inspect("http://public.test/", "Googlebot", options)).verdict.outcome, outcome);
  }
});

test("the engine: a connection that another visit opened does not get round the check", async () => {
  const options = { lookup, crawler: new crawlrules.Crawler() };
  await inspect(origins.other.replace("127.0.0.1", "internal.test"), undefined, options);
  await control("/reset");
  assert.equal(
    (await inspect(`${publicSite}/to-name`, undefined, options)).verdict.outcome,
    "redirect_error",
  );
  assert.deepEqual(await paths("other"), []);
});

for (const [name, client] of Object.entries(clients)) {
  test(`${name}: a password in the URL goes to its own origin only`, async () => {
    await inspect(`${origins.site.replace("//", "//tide:p%40ss@")}/to-other`, "Googlebot", client);
    const sent = (await control("/log")).filter(({ path }) => path !== "/robots.txt");
    assert.deepEqual(
      sent.map((request) => request.headers.authorization),
      [`Basic ${btoa("tide:p@ss")}`, undefined],
    );
  });
}

test("a dead proxy starts no outage", async () => {
  const [crawler, proxy] = [new crawlrules.Crawler(), new undici.ProxyAgent(origins.refused)];
  const fetch = (url, init) => undici.fetch(url, { ...init, dispatcher: proxy });
  await assert.rejects(inspect(`${origins.site}/ok`, undefined, { crawler, fetch }), /proxy/);
  assert.equal(crawler.phase(Date.now(), origins.site), "unknown");
});
