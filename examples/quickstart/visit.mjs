// Visits a site that is a folder of files. A real crawler would fetch `step.url` instead.
import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { Crawler } from "crawlrules";

const ORIGIN = "https://example.com";
const crawler = new Crawler("Googlebot");

for (const page of [
  "/index.html",
  "/old.html",
  "/private/orders.html",
  "/draft.html",
  "/sold-out.html",
  "/gone.html",
]) {
  const visit = crawler.visit(ORIGIN + page);
  for (let step; (step = visit.next(Date.now())).action !== "done";) {
    if (step.action === "wait") {
      await sleep(step.until - Date.now());
      continue;
    }
    const file = process.argv[2] + step.url.slice(ORIGIN.length);
    if (existsSync(file)) visit.respond(Date.now(), 200, [], readFileSync(file));
    else visit.respond(Date.now(), 404);
  }
  console.log(
    page.padEnd(21),
    visit.verdict.outcome.padEnd(13),
    visit.verdict.index.padEnd(9),
    visit.finalUrl,
  );
}
