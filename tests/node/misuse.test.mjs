// A caller's mistakes give a clear error, and objects survive workers and heavy use.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { Worker } from "node:worker_threads";

import * as sdk from "crawlrules";

const { Crawler, History, RedirectChain, Robots, RobotsCache, Visit, classify, classifyError } = sdk;
const HOME = "https://example.com/";
const RULES = "User-agent: *\nDisallow: /cart";

/** A visit whose fetch of robots.txt is under way. */
function fetching(crawler = new Crawler()) {
  const visit = crawler.visit(HOME);
  assert.equal(visit.next(0).kind, "robots");
  return visit;
}

function refuses(expected, ...calls) {
  for (const call of calls) assert.throws(call, expected, `${call} was not refused as expected`);
}

const each = (takers, value) =>
  takers.map((take) => Object.assign(() => take(value), { toString: () => `${take}` }));

test("calls out of order", () => {
  const fresh = new Crawler().visit(HOME);
  const over = fetching();
  over.cancel();
  const reports = [(visit) => visit.respond(0, 404), (visit) => visit.fail(0, "timeout")];
  refuses(/call next/, ...each(reports, fresh));
  refuses(/visit is over/, ...each(reports, over));
  refuses(/finished visit/, () => fresh.save());
  refuses(/has not been fetched/, () => new RobotsCache().check(0, HOME));
  assert.deepEqual([fresh.next(0).kind, over.next(0).action], ["robots", "done"]);
});

test("a refused answer leaves the fetch open and starts no outage", () => {
  const crawler = new Crawler();
  const visit = fetching(crawler);
  refuses(/needs its body/, () => visit.respond(0, 200));
  refuses(/status 0/, () => visit.respond(0, 0));
  refuses(/not a known network error/, () => visit.fail(0, new ReferenceError("bug")));
  assert.deepEqual([visit.next(0).kind, crawler.phase(0, HOME)], ["robots", "unknown"]);
});

test("wrong types", () => {
  const robots = new Robots(RULES);
  const takers = [
    (value) => new Robots(value),
    (value) => new Crawler(value),
    (value) => new RedirectChain(value),
    (value) => robots.allowed(value),
    (value) => robots.explain(value),
    (value) => robots.allowedMany([HOME, value]),
    (value) => new Crawler().visit(value),
    (value) => new Crawler().loadOrigin(value),
    (value) => fetching().next(value),
    (value) => fetching().respond(0, value),
    (value) => fetching().respond(0, 404, [["location", value]]),
    (value) => new History().record(0, value),
    (value) => sdk.diff("", RULES, [value]),
  ];
  takers.push(Crawler.load, Robots.load, Visit.load, classify, sdk.lint, sdk.robotsUrl, sdk.isPublicAddress);
  for (const wrong of [null, true, 1n, {}, [null], () => {}, Symbol("wrong"), new Float64Array(2)]) {
    refuses(TypeError, ...each(takers, wrong));
  }
  refuses(
    TypeError,
    () => robots.allowedMany("/cart"),
    () => new Crawler("Googlebot", "google"),
    () => Robots.prototype.allowed.call(new Crawler(), HOME),
  );
  refuses(Error, () => new Visit({}).next(0));
});

test("wrong values", () => {
  refuses(/rfc9309/, () => new Crawler("Googlebot", { profile: "bing" }));
  refuses(/no scheme/, () => new Robots(RULES).allowed("example.com/cart"));
  refuses(/16 KiB/, () => new Robots(RULES).allowed(HOME.padEnd(16 * 1024 + 1, "a")));
  for (const status of [200.5, NaN, 2 ** 32 + 200, -1])
    refuses(/status|integer|whole/, () => classify(status));
  for (const bad of [-1, NaN]) {
    refuses(/max_?wait/i, () => new Crawler().visit(HOME, { maxWait: bad }));
    refuses(/max_?origins|integer|whole/i, () => new Crawler("Googlebot", { maxOrigins: bad }));
  }
});

test("times that are not finite", () => {
  const takers = [
    (now) => fetching().next(now),
    (now) => fetching().respond(now, 404),
    (now) => new RobotsCache().isDue(now),
    (now) => new RobotsCache().fail(now, "timeout"),
    (now) => new Crawler().phase(now, HOME),
    (now) => new History().record(now, classify(200)),
    (now) => new History().status(now),
    (now) => sdk.classifyResponse(HOME, 200, null, null, { now }),
  ];
  for (const time of [NaN, Infinity, -Infinity]) refuses(/finite/, ...each(takers, time));
});

test("lone surrogates", () => {
  const takers = [
    (text) => new Crawler(text),
    (text) => new Crawler().visit(text),
    (text) => new Robots(RULES).allowed(text),
    (text) => new Robots(RULES).allowedMany([HOME, text]),
    (text) => new RedirectChain(HOME).follow(301, text),
  ];
  refuses(/lone surrogate/, ...each(takers, `${HOME}\ud800`));
  refuses(
    TypeError,
    () => sdk.diff("", RULES, ["/\ud800"]),
    () => classifyError("\ud800"),
  );
  assert.equal(classifyError(Object.assign(new Error("\ud800"), { code: "ECONNRESET" })).failure, "reset");
});

test("a detached buffer is empty", () => {
  const body = new TextEncoder().encode(RULES);
  structuredClone(body.buffer, { transfer: [body.buffer] });
  assert.equal(new Robots(body).ruleCount, 0);
});

test("header text is Latin-1 unless it cannot be", () => {
  const cases = [
    ["/café", "caf%E9"],
    ["/cafÃ©", "caf%C3%A9"],
    ["/é日", "%C3%A9%E6%97%A5"],
    [Buffer.from("/café", "latin1"), "caf%E9"],
  ];
  for (const [location, path] of cases) {
    assert.equal(sdk.classifyResponse(HOME, 301, { location }).target, HOME + path);
    assert.equal(new RedirectChain(HOME).follow(301, location).target, HOME + path);
  }
});

test("causes are followed, and a cycle of them ends", () => {
  const [first, second] = [new Error("first"), new Error("second")];
  [first.cause, second.cause] = [second, first];
  refuses(/not a known network error/, () => classifyError(first));
  second.errors = [Object.assign(new Error("connect"), { code: "ECONNREFUSED" })];
  assert.equal(classifyError(first).failure, "refused");
});

test("workers load saved rules, and one that is ended mid-call harms no other", async () => {
  const source = `
    const { parentPort, workerData } = require("node:worker_threads");
    const { Crawler, Robots } = require("crawlrules");
    const robots = Robots.load(workerData);
    parentPort.postMessage(robots.allowedMany(["/cart", "/"]));
    for (;;) new Crawler().visit("https://example.com/").next(0), robots.explain("/cart");
  `;
  const robots = new Robots(RULES);
  const answers = Array.from({ length: 4 }, async () => {
    const worker = new Worker(source, { eval: true, workerData: robots.save() });
    const [answer] = await once(worker, "message");
    await worker.terminate();
    return answer;
  });
  for (const answer of await Promise.all(answers)) assert.deepEqual(answer, [false, true]);
  assert.equal(robots.allowed("/cart"), false);
  refuses(TypeError, () => Robots.prototype.allowed.call(structuredClone(robots), HOME));
});

test("an object that was disposed of is refused, and harms none made after it", () => {
  const robots = new Robots(RULES);
  robots[Symbol.dispose]();
  const next = new Robots("");
  robots[Symbol.dispose]();
  refuses(/disposed/, () => robots.allowed("/cart"));
  assert.equal(next.allowed("/cart"), true);
});

test("disposing keeps a synchronous loop over a million objects small", () => {
  const source = `
    const { Crawler, Robots } = require("crawlrules");
    const body = process.argv[1] + "Disallow: /a-rule-of-ordinary-length\\n".repeat(30);
    const crawler = new Crawler();
    for (let cycle = 0; cycle < 500_000; cycle++) {
      new Robots(body)[Symbol.dispose]();
      crawler.visit("https://example.com/")[Symbol.dispose]();
    }
    console.log(process.memoryUsage.rss());
  `;
  const resident = JSON.parse(execFileSync(process.execPath, ["-e", source, `${RULES}\n`]));
  // Kept, they would come to over 1 GB.
  assert.ok(resident < 200_000_000, `${resident} bytes are resident`);
});

test("a million cycles leak nothing", () => {
  // Node runs finalizers only between turns of the event loop.
  const source = `
    const { Crawler, Robots } = require("crawlrules");
    async function residentBytesAfter(thousands) {
      for (let turn = 0; turn < thousands; turn++) {
        for (let cycle = 0; cycle < 1000; cycle++) {
          const visit = new Crawler().visit("https://example.com/");
          visit.next(0);
          visit.respond(0, 200, { server: "test" }, process.argv[1]);
          new Robots(process.argv[1]).allowed("/cart");
        }
        if (turn % 10 === 9) gc();
        await new Promise(setImmediate);
      }
      return process.memoryUsage.rss();
    }
    residentBytesAfter(200).then(async (warm) => console.log((await residentBytesAfter(1000)) - warm));
  `;
  const growth = JSON.parse(execFileSync(process.execPath, ["--expose-gc", "-e", source, RULES]));
  // The smallest allocation, leaked once a cycle, would come to 16 MB.
  assert.ok(growth < 12_000_000, `memory grew by ${growth} bytes`);
});

test("a getter that shrinks an earlier argument's buffer changes nothing", () => {
  const buffer = new ArrayBuffer(1 << 24, { maxByteLength: 1 << 24 });
  const value = new Uint8Array(buffer).fill(32);
  value.set(Buffer.from("noindex"));
  const headers = ["x-robots-tag", value, "server", ""];
  Object.defineProperty(headers, 3, { get: () => buffer.resize(0) ?? "test" });
  assert.equal(sdk.classifyResponse("https://example.com/", 200, headers).outcome, "noindex");
});

test("no refusal shows a password", () => {
  assert.throws(() => sdk.robotsUrl("https://u:hun/ter2@host/"), /"https:\/\/\*\*\*@host\/"/);
});
