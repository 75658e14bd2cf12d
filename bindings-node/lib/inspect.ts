/** What a crawler makes of live URLs. */

import { checked, listOf } from "./arguments.js";
import type { BatchOptions } from "./batch.js";
import { Fetcher, type FetcherOptions } from "./fetcher.js";
import { native } from "./native.js";
import { Visit } from "./visit.js";

export interface InspectManyOptions extends FetcherOptions, BatchOptions {}

const DEFAULT_AGENT = "Googlebot";

/**
 * Fetches robots.txt, the page and each hop, and gives the finished visit.
 *
 * `agent` is whose rules apply, Googlebot's unless it or `crawler` is given. It is not sent: set User-Agent in
 * `headers`. What the site does wrong becomes a verdict. Any other error, such as a bad URL, rejects.
 */
export async function inspect(
  url: string | URL,
  agent?: string,
  options?: FetcherOptions & Pick<BatchOptions, "retries">,
): Promise<Visit> {
  const { retries = 0, ...settings } = checked(options);
  const [result] = await inspectMany([url], agent, { retries, ...settings });
  if (result instanceof Visit) return result;
  throw result;
}

/**
 * `inspect` for each URL, with one Crawler. The results are in the order of the URLs.
 * Where `inspect` would reject, the error takes that visit's place. Cancellation rejects the whole.
 */
export async function inspectMany(
  urls: Iterable<string | URL>,
  agent?: string,
  options?: InspectManyOptions,
): Promise<(Visit | Error)[]> {
  const { concurrency, ...settings } = checked(options);
  if (concurrency !== undefined && !(concurrency >= 1)) {
    throw new RangeError(`concurrency must be at least 1, not ${concurrency}`);
  }
  const all = listOf(urls);
  const atOnce = concurrency && Math.floor(Math.min(concurrency, all.length || 1, native.MOST_CONCURRENCY));
  const fetcher = new Fetcher(agent, DEFAULT_AGENT, { ...settings, concurrency: atOnce });
  try {
    return (await fetcher.run(all)).map((result) =>
      "thrown" in result ? (result.thrown as Error) : result.visit,
    );
  } finally {
    fetcher.runner[Symbol.dispose]();
  }
}
