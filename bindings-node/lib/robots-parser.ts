/** Stands in for the npm package robots-parser. docs/node-clients.md lists where the answers differ. */

import { native } from "./native.js";
import { Robots } from "./robots.js";
import type { Text } from "./signatures.js";

/** Gives relative URLs one origin of their own. RFC 6761 §6.4 reserves the name. */
const RELATIVE_BASE = "http://relative.invalid/";
/** A program that sends a different User-Agent each time must not grow without bound. */
const MOST_AGENTS = 64;
const PLAIN_ORIGIN = /^https?:\/\/[\w.:-]+\//;

function parseUrl(url: string | URL): { origin: string; path: string } | undefined {
  try {
    const parsed = new URL(url, RELATIVE_BASE);
    parsed.hash = "";
    // `search` is empty for a final "?", which rules can match.
    const query = parsed.search || (parsed.href.endsWith("?") ? "?" : "");
    return { origin: `${parsed.protocol}//${parsed.host}`, path: parsed.pathname + query };
  } catch {
    return undefined;
  }
}

class RobotsFile implements robotsParser.Robot {
  readonly #url: string | URL;
  readonly #body: Text;
  /** A URL that starts with this text is on the file's origin, which saves parsing it. */
  readonly #prefix: string | undefined;
  readonly #byAgent = new Map<string, Robots>();

  constructor(url: string | URL, contents?: Text | null) {
    this.#url = url;
    // The addon refuses lone surrogates, which the original takes.
    this.#body = typeof contents === "string" ? contents.toWellFormed() : (contents ?? "");
    this.#prefix = PLAIN_ORIGIN.exec(String(url))?.[0];
  }

  /** The file is compiled for each crawler when that crawler first asks. */
  #compiled(ua?: string): Robots {
    const agent = ua || "*";
    let robots = this.#byAgent.get(agent);
    if (robots === undefined) {
      if (this.#byAgent.size === MOST_AGENTS) this[Symbol.dispose]();
      this.#byAgent.set(agent, (robots = new Robots(this.#body, agent.trim() || "*")));
    }
    return robots;
  }

  [Symbol.dispose](): void {
    for (const robots of this.#byAgent.values()) robots[Symbol.dispose]();
    this.#byAgent.clear();
  }

  #ask<Answer>(question: (robots: Robots, url: string) => Answer, url: string | URL, ua?: string) {
    const robots = this.#compiled(ua);
    // V8 runs startsWith a character at a time, which here takes a fifth of a check.
    if (this.#prefix !== undefined && typeof url === "string" && url.indexOf(this.#prefix) === 0) {
      try {
        return question(robots, url);
      } catch {
        // Parsing may mend it, as it does a lone surrogate.
      }
    }
    const parsed = parseUrl(url);
    if (parsed === undefined || parsed.origin !== parseUrl(this.#url)?.origin) return undefined;
    try {
      return question(robots, parsed.path);
    } catch {
      // The original has no error for a URL that it cannot judge.
      return undefined;
    }
  }

  isAllowed(url: string | URL, ua?: string): boolean | undefined {
    return this.#ask((robots, path) => robots.allowed(path), url, ua);
  }

  isDisallowed(url: string | URL, ua?: string): boolean {
    return !this.isAllowed(url, ua);
  }

  getMatchingLineNumber(url: string | URL, ua?: string): number {
    return this.#ask((robots, path) => robots.explain(path).line, url, ua) ?? -1;
  }

  getCrawlDelay(ua?: string): number | undefined {
    return this.#compiled(ua).crawlDelay ?? undefined;
  }

  getSitemaps(): string[] {
    return this.#compiled().sitemaps;
  }

  getPreferredHost(): string | null {
    return native.preferredHost(this.#body)?.toLowerCase() ?? null;
  }
}

/** Reads the robots.txt file that was found at `url`. */
function robotsParser(url: string | URL, contents?: Text | null): robotsParser.Robot & Disposable {
  return new RobotsFile(url, contents);
}

declare namespace robotsParser {
  /** `ua` is a crawler's name or a whole User-Agent header, by default "*". */
  interface Robot {
    /** It is undefined for a URL that is invalid, or on another origin than the file. */
    isAllowed(url: string | URL, ua?: string): boolean | undefined;
    /** It is true wherever `isAllowed` is not. */
    isDisallowed(url: string | URL, ua?: string): boolean;
    /** The deciding line, from 1, or -1. */
    getMatchingLineNumber(url: string | URL, ua?: string): number;
    /** In seconds. */
    getCrawlDelay(ua?: string): number | undefined;
    getSitemaps(): string[];
    /** The last Host value, in lower case. */
    getPreferredHost(): string | null;
  }
}

export = robotsParser;
