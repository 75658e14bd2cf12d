// Answers a workload through the Node binding: reads "file, agent, URL" rows, and prints 1 or 0 for each.
import { readFileSync } from "node:fs";

import { Robots } from "crawlrules";

let [robots, lastFile, answers] = [null, null, ""];
for (const row of readFileSync(0, "utf8").trimEnd().split("\n")) {
  const [file, agent, url] = row.split("\t");
  if (file !== lastFile)
    [robots, lastFile] = [new Robots(readFileSync(file), agent, { profile: "google" }), file];
  answers += Number(robots.allowed(url));
}
process.stdout.write(answers);
