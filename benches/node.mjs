// Times robots.txt checks and visits through the Node binding, beside its rival.
import { classify, Crawler, Robots } from "crawlrules";
import robotsParser from "robots-parser";

import { native } from "../bindings-node/dist/native.js";
import { ORIGIN, race, readWorkload, row } from "./measure.mjs";

const files = readWorkload();
const count = files.reduce((sum, file) => sum + file.urls.length, 0);
const ours = (file) => new Robots(file.text, file.agent, { profile: "google" });
const theirs = (file) => robotsParser(`${ORIGIN}/robots.txt`, file.text);

const [first, theirFirst] = await race(
  files.length,
  [
    () => files.forEach((file) => ours(file).allowed(file.urls[0])),
    () => files.forEach((file) => theirs(file).isAllowed(file.urls[0], file.agent)),
  ],
  15,
);
row("first answer", first, "robots-parser", theirFirst, 15);

const [compiled, parsed] = [files.map(ours), files.map(theirs)];
const [singly, many, theirCheck] = await race(
  count,
  [
    () => files.forEach(({ urls }, at) => urls.forEach((url) => compiled[at].allowed(url))),
    () => files.forEach(({ urls }, at) => compiled[at].allowedMany(urls)),
    () => files.forEach(({ urls, agent }, at) => urls.forEach((url) => parsed[at].isAllowed(url, agent))),
  ],
  6,
);
row("each check", singly, "robots-parser", theirCheck, 20);
row("each check, `allowedMany`", many, "robots-parser", theirCheck, 25);

const [crawler, now] = [new Crawler("Googlebot"), Date.now()];
const urls = files.flatMap((file, site) => {
  const origin = `https://site${site}.example.com`;
  const visit = crawler.visit(origin);
  visit.next(now);
  visit.respond(now, 200, [], file.text);
  return file.urls.map((url) => new URL(url.replace(ORIGIN, origin)).href);
});
function visitOnce(url) {
  const visit = crawler.visit(url);
  while (visit.next(now).action === "fetch") visit.respond(now, 200);
  return visit.verdict;
}
const [visit] = await race(count, [() => urls.forEach(visitOnce)], 5);
row("a visit to a known origin", visit, "half a robots-parser check", theirCheck / 2, 1);

const statuses = Array.from({ length: 900_000 }, (_, at) => 100 + (at % 900));
const { emptyCall } = native;
const [classified, empty] = await race(statuses.length, [
  () => statuses.forEach((status) => classify(status)),
  () => statuses.forEach(() => emptyCall()),
]);
row("`classify`", classified, "3 empty native calls", 3 * empty, 1);
