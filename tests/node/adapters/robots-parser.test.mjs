import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";

import { root, runNode } from "./project.mjs";

const require = createRequire(join(root, "package.json"));
const ours = require("crawlrules/robots-parser");
const original = require("robots-parser");

const SITE = "https://example.com";
const FILE = `${SITE}/robots.txt`;
const BODY = `User-agent: *
Disallow: /cart
Allow: /cart/help
Disallow: /*.pdf$
Disallow: /café
Crawl-delay: 2.5

User-agent: ExampleBot
Disallow: /drafts/

Sitemap: ${SITE}/a.xml
Sitemap: ${SITE}/b.xml
Host: Example.com
`;

test("it loads by import as well as by require", async () => {
  const program = `import parse from "crawlrules/robots-parser";
    process.stdout.write(JSON.stringify(parse("/robots.txt", "User-agent: *\\nDisallow: /").isAllowed("/a")));`;
  assert.equal((await runNode("--input-type=module", "--eval", program)).stdout, "false");
});

test("it answers as the original does", () => {
  const bases = [FILE, new URL(FILE), SITE, "HTTPS://EXAMPLE.com:443/robots.txt", "/robots.txt", "http://["];
  const origins = [
    "",
    SITE,
    `${SITE}:443`,
    `${SITE}:8443`,
    `${SITE}.test`,
    `${SITE}@other.test`,
    "http://example.com",
  ];
  const paths = [
    "",
    "/",
    "/cart",
    "/cart/help",
    "/a/../cart",
    "/a.pdf#top",
    "/a.pdf?x",
    "/café",
    "/caf%c3%a9",
    "/drafts/1",
    "/cart\ud800",
  ];
  const urls = [...origins.flatMap((origin) => paths.map((path) => origin + path)), new URL(`${SITE}/cart`)];
  for (const base of bases) {
    for (const body of [BODY, `${BODY}# \ud800`, "", undefined]) {
      const files = [ours(base, body), original(base, body)];
      const same = (method, ...args) =>
        assert.deepEqual(...files.map((file) => file[method](...args)), `${base} ${method} ${args}`);
      same("getSitemaps");
      same("getPreferredHost");
      for (const agent of [undefined, "examplebot/2.0", "", "OtherBot", "examplebot/2.0"]) {
        same("getCrawlDelay", agent);
        for (const method of ["isAllowed", "isDisallowed", "getMatchingLineNumber"]) {
          urls.forEach((url) => same(method, url, agent));
        }
      }
    }
  }
});

// The table of differences in docs/node-clients.md: a file, a path, a crawler, and our answer.
const DIFFERENCES = {
  "a whole header": [
    "User-agent: bingbot\nDisallow: /",
    "/a",
    "Mozilla/5.0 (compatible; bingbot/2.0)",
    false,
  ],
  "a fallback to Googlebot": ["User-agent: Googlebot\nDisallow: /", "/a", "Googlebot-Image", false],
  AdsBot: ["User-agent: *\nDisallow: /", "/a", "AdsBot-Google", true],
  "a misspelt field": ["User-agent: *\nDissallow: /a", "/a", "ExampleBot", false],
  "a missing colon": ["User-agent: *\nDisallow /a", "/a", "ExampleBot", false],
  "more words after a name": ["User-agent: ExampleBot news\nDisallow: /", "/a", "ExampleBot", false],
  "Crawl-delay inside a group": [
    "User-agent: a\nCrawl-delay: 1\nUser-agent: b\nDisallow: /",
    "/a",
    "a",
    false,
  ],
  "an unknown field inside a group": [
    "User-agent: a\nNoindex: /x\nUser-agent: b\nDisallow: /",
    "/a",
    "a",
    false,
  ],
  "more words after a star": ["User-agent: * news\nDisallow: /", "/a", "a", false],
  "a longer field": ["User-agent: *\nDisallowed: /", "/a", "a", false],
  "an empty last group": ["User-agent: *\nDisallow: /\nUser-agent: a", "/a", "a", true],
  "a space in a rule": ["User-agent: *\nDisallow: /a b", "/a%20b", "Googlebot", true],
  "an escaped star": ["User-agent: *\nDisallow: /a%2A", "/a*", "a", false],
  "a no-break space": ["User-agent: *\nDisallow:\u00a0/a", "/a", "a", true],
  "an escaped unreserved character": ["User-agent: *\nDisallow: /~a", "/%7Ea", "ExampleBot", false],
  "a final question mark": ["User-agent: *\nDisallow: /*?", "/a?", "ExampleBot", false],
  "an allowed index page": ["User-agent: *\nDisallow: /\nAllow: /a/index.html", "/a/", "Googlebot", true],
  "the file itself": ["User-agent: *\nDisallow: /", "/robots.txt", "ExampleBot", true],
  "a rule past 500 KiB": [`User-agent: *\n${"#\n".repeat(256_000)}Disallow: /`, "/a", "ExampleBot", true],
  "a URL over 16 KiB": ["", `/${"a".repeat(16_384)}`, "ExampleBot", undefined],
};

for (const [name, [body, path, agent, answer]] of Object.entries(DIFFERENCES)) {
  test(`it differs from the original on ${name}`, () => {
    assert.equal(ours(FILE, body).isAllowed(SITE + path, agent), answer);
    assert.equal(original(FILE, body).isAllowed(SITE + path, agent), !answer);
  });
}

test("it differs from the original on several delays", () => {
  const body = "User-agent: *\nCrawl-delay: 9\nCrawl-delay: 2";
  assert.deepEqual(
    [ours, original].map((parse) => parse(FILE, body).getCrawlDelay()),
    [9, 2],
  );
});

test("a different crawler with each question does not grow memory", () => {
  const rules = Array.from({ length: 1000 }, (_, number) => `Disallow: /a/long/path/to/page/${number}/`);
  const robots = ours("https://example.com/robots.txt", ["User-agent: *", ...rules].join("\n"));
  const before = process.memoryUsage.rss();
  for (let number = 0; number < 5000; number++) robots.isAllowed("https://example.com/", `Bot${number}/1.0`);
  assert.ok(process.memoryUsage.rss() - before < 60e6);
});
