/** The visit loop, run with a real client. */

import type { LookupFunction } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

import { type Client, fetchClient, type FetchLike } from "./client.js";
import { Crawler, type FetchStep, type Visit, type VisitOptions } from "./crawler.js";
import { type Exchange, exchange, LONGEST_TIMER } from "./exchange.js";
import type { Profile } from "./names.js";
import { native } from "./native.js";
import { crawlerName, maySendHeader } from "./parts.js";
import type { Text } from "./signatures.js";
import { classifyError } from "./verdict.js";

export interface FetcherOptions extends VisitOptions {
  /** The client, by default the built-in fetch. */
  fetch?: FetchLike;
  /**
   * A resolver with the signature of `dns.lookup`. With no `fetch`, requests then go through node:http, so
   * that the address which is checked is the one connected to. With `fetch`, it serves the check alone.
   */
  lookup?: LookupFunction;
  /** Shares robots.txt and pace between calls. It brings its own agent and profile. */
  crawler?: Crawler;
  /** By default, Google's crawlers get "google" and others "rfc9309". */
  profile?: Profile | null;
  /** Sent to the first origin. Any other gets only those that `maySendHeader` lets through. */
  headers?: ConstructorParameters<typeof Headers>[0];
  /** Cancels the visit, and rejects with the signal's reason. */
  signal?: AbortSignal | null;
  /** The most milliseconds for each request, from look-up to last byte. By default 30 seconds. */
  timeout?: number;
}

/** @internal What a caller of the fetch wrapper asks of its page requests. */
export interface PageRequest {
  method: string;
  headers: Headers;
  body?: Uint8Array;
  signal: AbortSignal;
  maxBytes: number;
  follow: boolean;
}

function headersFor({ kind, sendCredentials }: FetchStep, ...sources: Iterable<[string, string]>[]) {
  const all = sources.flatMap((source) => [...source]);
  const fitting = all.filter(([name]) => maySendHeader(name, kind, sendCredentials));
  return { "user-agent": native.USER_AGENT, ...Object.fromEntries(fitting) };
}

/** fetch refuses a URL that holds a user name or password, so they move to the header that they stand for. */
function withoutUserinfo(url: string): { url: string; login: [string, string][] } {
  const parsed = new URL(url);
  if (parsed.username === "" && parsed.password === "") return { url, login: [] };
  const { unescape } = require("node:querystring") as typeof import("node:querystring");
  const basic = Buffer.from(unescape(`${parsed.username}:${parsed.password}`)).toString("base64");
  parsed.username = parsed.password = "";
  return { url: parsed.href, login: [["authorization", `Basic ${basic}`]] };
}

function crawlerFor(agent: string | undefined, defaultAgent: string, options: FetcherOptions): Crawler {
  const { crawler, profile } = options;
  if (crawler == null) return new Crawler(agent ?? defaultAgent, { profile });
  const isOtherAgent = agent != null && crawlerName(agent).toLowerCase() !== crawler.agent.toLowerCase();
  if (isOtherAgent || (profile != null && profile !== crawler.profile)) {
    throw new TypeError(
      `the crawler is ${crawler.agent} under ${crawler.profile}: leave out agent and profile`,
    );
  }
  return crawler;
}

function clientFor({ fetch, lookup }: FetcherOptions): Client {
  if (fetch != null || lookup == null)
    return fetchClient(fetch ?? ((...call) => globalThis.fetch(...call)), lookup);
  // Loaded late, because TLS and zlib would double the time that this package takes to load.
  return (require("./http-client.js") as typeof import("./http-client.js")).httpClient(lookup);
}

function report(visit: Visit, { head, body, error }: Exchange, method: string): void {
  if (error !== undefined) {
    try {
      classifyError(error);
    } catch {
      // It is not the site's, so the caller gets it as the client threw it.
      throw error;
    }
  }
  if (head === undefined) return visit.fail(Date.now(), error);
  visit.respond(Date.now(), head.status, head.headers, method === "HEAD" ? null : body, { error });
}

/** @internal A crawler, a client and their settings. */
export class Fetcher {
  readonly crawler: Crawler;
  readonly #client: Client;
  readonly #headers: Headers;
  readonly #timeout: number;
  readonly #signal: AbortSignal | null | undefined;
  readonly #visitOptions: VisitOptions;

  constructor(agent: string | undefined, defaultAgent: string, options: FetcherOptions) {
    const { timeout = native.DEFAULT_TIMEOUT, maxWait = native.DEFAULT_MAX_WAIT } = options;
    if (!(timeout > 0)) throw new RangeError(`timeout must be more than 0 milliseconds, not ${timeout}`);
    this.crawler = crawlerFor(agent, defaultAgent, options);
    this.#client = clientFor(options);
    this.#headers = new Headers(options.headers);
    this.#timeout = timeout;
    this.#signal = options.signal;
    this.#visitOptions = { maxWait, private: options.private };
  }

  /** The finished visit, and the last exchange that it had. */
  async visit(url: Text | URL, page?: PageRequest): Promise<{ visit: Visit; last?: Exchange & FetchStep }> {
    // A signal of its own, so that many visits do not pile listeners on the caller's.
    const signal = AbortSignal.any([this.#signal, page?.signal].filter((given) => given != null));
    const visit = this.crawler.visit(url instanceof URL ? url.href : url, this.#visitOptions);
    let last;
    try {
      for (;;) {
        signal.throwIfAborted();
        const step = visit.next(Date.now());
        if (step.action === "done") break;
        if (step.action === "wait") {
          const pause = Math.min(Math.max(step.until - Date.now(), 1), LONGEST_TIMER);
          await sleep(pause, undefined, { signal }).catch(() => signal.throwIfAborted());
          continue;
        }
        const asked = step.kind === "page" ? page : undefined;
        const { method = "GET", body, maxBytes = step.maxBytes, follow = true } = asked ?? {};
        const { url: target, login } = withoutUserinfo(step.url);
        const headers = headersFor(step, login, this.#headers, page?.headers ?? []);
        const request = { url: target, method, headers, body, publicOnly: step.publicOnly, signal };
        last = { ...step, ...(await exchange(this.#client, request, maxBytes, this.#timeout)) };
        report(visit, last, method);
        if (!follow) break;
      }
    } finally {
      visit.cancel();
    }
    return { visit, last };
  }
}
