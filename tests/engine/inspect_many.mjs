// Reads {urls, options} from standard input, and prints a row for each URL.
import { readFileSync } from "node:fs";

import { inspectMany } from "crawlrules";

const { urls, agent, ownFetch, ...options } = JSON.parse(readFileSync(0, "utf8"));
const results = await inspectMany(urls, agent, { ...options, fetch: ownFetch ? fetch : undefined });
const row = ({ verdict, attempts = 0, message = null }) => ({
  outcome: verdict?.outcome ?? "unknown",
  status: verdict?.status ?? null,
  attempts,
  reason: message,
});
console.log(JSON.stringify(results.map(row)));
