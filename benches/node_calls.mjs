// Times every other public call through the Node binding, on small and large inputs.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import * as cr from "crawlrules";

import { race, readWorkload, row } from "./measure.mjs";

const files = readWorkload();
const [url, now, html] = ["https://example.com/a", Date.now(), { "content-type": "text/html" }];
const each = async (name, items, call) =>
  row(name, ...(await race(items.length, [() => items.forEach(call)], 5)));

for (const kind of ["content", "error"]) {
  const folder = join(process.argv[2], "../pages", kind);
  const bodies = readdirSync(folder).map((name) => readFileSync(join(folder, name)));
  await each(`judging real ${kind} pages`, bodies, (body) => cr.classifyResponse(url, 200, html, body));
}
const reset = new TypeError("fetch failed", {
  cause: Object.assign(new Error("reset"), { code: "ECONNRESET" }),
});
await each("`classify_error`, a name", files, () => cr.classifyError("ENOTFOUND"));
await each("`classify_error`, an exception", files, () => cr.classifyError(reset));

const compiled = files.map((file) => new cr.Robots(file.text));
const large = `User-agent: *\n${Array.from({ length: 24_000 }, (_, at) => `Disallow: /${at}/page\n`).join("")}`;
await each("`explain`", files, (file, at) => compiled[at].explain(file.urls[0]));
await each("`allowed`, a URL to escape", compiled, (robots) => robots.allowed(`${url}/café au lait`));
await each("`Robots`, 500 KiB", [large], (text) => new cr.Robots(text));
await each("`lint`", files, (file) => cr.lint(file.text));
await each("`lint`, 500 KiB", [large], (text) => cr.lint(text));
await each("`diff`, 100 URLs", files.slice(1), (file, at) => cr.diff(files[at].text, file.text, file.urls));
await each("`robots_url`", files, (file) => cr.robotsUrl(file.urls[0]));

const crawler = new cr.Crawler();
const origins = files.map((file, site) => {
  const visit = crawler.visit(`https://site${site}.example/`);
  visit.next(now);
  visit.respond(now, 200, [], file.text);
  return visit.url;
});
await each("`Crawler.save`, all origins", [crawler], () => crawler.save());
await each("`Crawler.load`, all origins", [crawler.save()], (data) => cr.Crawler.load(data));
await each("`save_origin`", origins, (origin) => crawler.saveOrigin(origin));
await each(
  "`load_origin`",
  origins.map((origin) => crawler.saveOrigin(origin)),
  (data) => crawler.loadOrigin(data),
);
const [cache, history] = [new cr.RobotsCache(), new cr.History()];
await each("`RobotsCache.respond`", files, (file) => cache.respond(now, 200, [], file.text));
await each("`RobotsCache.check`", origins, (origin) => cache.check(now, origin));
await each("a `RedirectChain` of one hop", origins, (origin) =>
  new cr.RedirectChain(origin).follow(301, "/b"),
);
await each("`History.record`", origins.slice(0, 2000), (_, at) =>
  history.record(now + at, cr.classify(at % 2 ? 503 : 200)),
);
await each("`History.status`, 10,000 verdicts", origins.slice(0, 10), () => history.status());
