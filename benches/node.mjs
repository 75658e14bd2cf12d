// Times robots.txt checks and visits through the Node binding, beside its rival.
import { Robots } from "crawlrules";
import robotsParser from "robots-parser";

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
row("first answer", first, "robots-parser", theirFirst, 5);

const [compiled, parsed] = [files.map(ours), files.map(theirs)];
const [singly, theirCheck] = await race(
  count,
  [
    () => files.forEach(({ urls }, at) => urls.forEach((url) => compiled[at].allowed(url))),
    () => files.forEach(({ urls, agent }, at) => urls.forEach((url) => parsed[at].isAllowed(url, agent))),
  ],
  6,
);
row("each check", singly, "robots-parser", theirCheck, 15);
