// The errors that real clients throw at real faults.

import assert from "node:assert/strict";
import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import axios from "axios";
import got from "got";
import * as undici from "undici";

import { allowingForFetch, crawlrules, expected, origins, resolver } from "./site.mjs";

const { classifyError } = crawlrules;
const TIMEOUT = 1500;

const viaFetch = (fetch) => async (url, lookup) => {
  const dispatcher = lookup && new undici.Agent({ connect: { lookup } });
  await (await fetch(url, { dispatcher, signal: AbortSignal.timeout(TIMEOUT) })).text();
};

const CLIENTS = {
  fetch: viaFetch(fetch),
  "undici fetch": viaFetch(undici.fetch),
  "node:http": (url, lookup) =>
    new Promise((resolve, reject) => {
      const options = { lookup, agent: false, signal: AbortSignal.timeout(TIMEOUT) };
      const read = (response) => text(response).then(resolve, reject);
      (url.startsWith("https") ? https : http).get(url, options, read).on("error", reject);
    }),
  axios: (url, lookup) => axios.get(url, { lookup, timeout: TIMEOUT, proxy: false }),
  got: (url, dnsLookup) => got(url, { dnsLookup, timeout: { request: TIMEOUT }, retry: { limit: 0 } }),
};

const thrownBy = (request) =>
  request.then(
    () => assert.fail("the client saw no fault"),
    (error) => error,
  );

for (const [name, get] of Object.entries(CLIENTS)) {
  test(`${name}: each fault has its failure kind`, async () => {
    // node:http does not decompress.
    const faults = expected.faults.filter(({ failure }) => name !== "node:http" || failure !== "decoding");
    const found = await Promise.all(
      faults.map(async (fault) => {
        const { outcome, failure } = classifyError(await thrownBy(get(fault.url)));
        return [fault.url, outcome, name.endsWith("fetch") ? allowingForFetch(fault, failure) : failure];
      }),
    );
    assert.deepEqual(
      found,
      faults.map(({ url, failure }) => [url, "network_error", failure]),
    );
  });

  test(`${name}: a resolver's failures are told apart`, async () => {
    for (const [code, failure] of Object.entries({
      ENOTFOUND: "dns_not_found",
      EAI_AGAIN: "dns_temporary",
    })) {
      const error = await thrownBy(get("http://missing.test/", resolver({}, code)));
      assert.equal(classifyError(error).failure, failure);
    }
  });
}

test("a client that gives up on a loop reports a redirect error", async () => {
  for (const name of ["fetch", "undici fetch", "axios", "got"]) {
    const error = await thrownBy(CLIENTS[name](`${origins.site}/loop/a`));
    assert.equal(classifyError(error).outcome, "redirect_error", name);
  }
});

test("an error for a real status has that status's verdict", async () => {
  for (const name of ["axios", "got"]) {
    for (const [status, outcome] of Object.entries({ 404: "client_error", 503: "server_error" })) {
      const error = await thrownBy(CLIENTS[name](`${origins.site}/status/${status}`));
      assert.equal(classifyError(error).outcome, outcome, name);
    }
  }
});

test("got sees a cut gzip stream, and that outranks the 200", async () => {
  assert.equal(classifyError(await thrownBy(CLIENTS.got(`${origins.site}/gzip/cut`))).failure, "decoding");
});

test("a cancellation is not the site's", async () => {
  for (const get of [fetch, axios.create({ proxy: false }).get, got]) {
    const controller = new AbortController();
    setTimeout(() => controller.abort(), 50);
    const error = await thrownBy(get(`${origins.site}/fault/timeout`, { signal: controller.signal }));
    assert.throws(() => classifyError(error), { code: "ERR_NOT_THE_SITE" });
  }
});
