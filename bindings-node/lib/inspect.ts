/** What a crawler makes of live URLs. */

import { checked, listOf } from "./arguments.js";
import type { Visit } from "./crawler.js";
import { Fetcher, type FetcherOptions } from "./fetcher.js";

export interface InspectManyOptions extends FetcherOptions {
  /** How many visits run at once. By default 8. */
  concurrency?: number;
}

const DEFAULT_AGENT = "Googlebot";
const DEFAULT_CONCURRENCY = 8;

/**
 * Fetches robots.txt, the page and each hop, and gives the finished visit.
 *
 * `agent` is whose rules apply, Googlebot's unless it or `crawler` is given. It is not sent: set User-Agent in
 * `headers`. What the site does wrong becomes a verdict. Any other error, such as a bad URL, rejects.
 */
export async function inspect(url: string | URL, agent?: string, options?: FetcherOptions): Promise<Visit> {
  return (await new Fetcher(agent, DEFAULT_AGENT, checked(options)).visit(url)).visit;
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
  const { concurrency = DEFAULT_CONCURRENCY, ...settings } = checked(options);
  if (!(concurrency >= 1)) throw new RangeError(`concurrency must be at least 1, not ${concurrency}`);
  const fetcher = new Fetcher(agent, DEFAULT_AGENT, settings);
  const all = listOf(urls);
  const waiting = all.entries();
  const results: (Visit | Error)[] = [];

  async function work(): Promise<void> {
    for (const [position, url] of waiting) {
      results[position] = await fetcher.visit(url).then(
        ({ visit }) => visit,
        (error: Error) => error,
      );
      settings.signal?.throwIfAborted();
    }
  }

  await Promise.all(Array.from({ length: Math.min(concurrency, all.length) }, work));
  return results;
}
