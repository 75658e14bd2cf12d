// Times crawlrules/robots-parser against robots-parser, and prints a Markdown table.
//
//   node benches/stand_ins.mjs CORPUS_FOLDER WORKLOAD.tsv
//
// Each row of the workload is a file's name, a crawler and a URL.

import standIn from "crawlrules/robots-parser";
import original from "robots-parser";

import { ORIGIN, readWorkload } from "./measure.mjs";

const ROUNDS = 7;

const files = readWorkload().map(({ text, ...file }) => ({
  ...file,
  base: `${ORIGIN}/robots.txt`,
  body: text,
}));
const checks = files.reduce((sum, { urls }) => sum + urls.length, 0);

function timed(work) {
  const start = process.hrtime.bigint();
  const result = work();
  return [Number(process.hrtime.bigint() - start), result];
}

function round(parse) {
  const [firstAnswers, parsed] = timed(() =>
    files.map(({ base, body, agent, urls }) => {
      const robots = parse(base, body);
      robots.isAllowed(urls[0], agent);
      return robots;
    }),
  );
  const [allChecks, answers] = timed(() =>
    files.map(({ agent, urls }, at) => urls.map((url) => parsed[at].isAllowed(url, agent))),
  );
  return { first: firstAnswers / files.length, each: allChecks / checks, answers: answers.flat() };
}

// The two take turns, so that a busy moment costs both. The best round of each counts.
const rounds = Array.from({ length: ROUNDS }, () => [round(original), round(standIn)]);
const best = (measure) => [0, 1].map((side) => Math.min(...rounds.map((pair) => pair[side][measure])));

function printRow(label, measure, unit, nanoseconds) {
  const [theirs, ours] = best(measure);
  const shown = (time) => `${Number((time / nanoseconds).toPrecision(3)).toLocaleString("en")} ${unit}`;
  console.log(`| ${label} | ${shown(theirs)} | ${shown(ours)} | ${(theirs / ours).toFixed(1)}x |`);
}

console.log("| Node | `robots-parser` | `crawlrules/robots-parser` | Faster by |\n|---|---|---|---|");
printRow("First answer", "first", "µs", 1000);
printRow("Each check", "each", "ns", 1);
const [[theirs, ours]] = rounds;
const differing = ours.answers.filter((answer, at) => answer !== theirs.answers[at]).length;
console.log(`\n${files.length} files. The answers differ for ${differing} of ${checks} URLs.`);
