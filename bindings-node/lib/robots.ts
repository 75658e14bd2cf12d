/** robots.txt: compiled files, lint and diff. */

import { checked, listOf } from "./arguments.js";
import { Compiled } from "./compiled.js";
import type { LintCode, Profile, Severity } from "./names.js";
import { type Handle, native, type Text } from "./native.js";

const { robotsAllowed, robotsAllowedLines } = native;

export interface RobotsOptions {
  /** By default, Google's crawlers get "google" and others "rfc9309". */
  profile?: Profile | null;
  /** Takes the name and every URL exactly as Google's parser takes them. */
  verbatim?: boolean;
}

/** A robots.txt answer, and the line behind it. */
export interface Explanation {
  allowed: boolean;
  /** The deciding line, from 1, if a rule matched. */
  line: number | null;
  /** That rule, such as "Disallow: /cart". */
  rule: string | null;
  /** The cause, in a few words. */
  reason: string;
}

/** One problem in a robots.txt file. */
export interface Finding {
  line: number;
  code: LintCode;
  severity: Severity;
  /** What Google does as a result. */
  message: string;
  /** What to change. */
  fix: string;
}

/** One answer that a new robots.txt file reverses. */
export interface Flip {
  url: string;
  agent: string;
  before: Explanation;
  after: Explanation;
}

interface Facts {
  sitemaps: string[];
  crawlDelay: number | null;
  profile: Profile;
  ruleCount: number;
}

/** URLs cross in batches that stay within the processor's cache. */
const BATCH = 512;
const YES = "1".charCodeAt(0);

/** A robots.txt file, compiled for one crawler. Parsing never fails. */
export class Robots {
  #compiled: Compiled;
  #known: Facts | undefined;

  /** `agent` is a crawler's name or a whole User-Agent header. */
  constructor(body: Text, agent: string = "Googlebot", options?: RobotsOptions) {
    const { profile, verbatim = false } = checked(options);
    this.#compiled = body instanceof Compiled ? body : Compiled.of(body, agent, profile, verbatim);
  }

  /** @internal */
  static of(handle: Handle<"robots">): Robots {
    return new Robots(new Compiled(handle) as never);
  }

  /** Reads what `save` wrote, in any language. */
  static load(data: Uint8Array): Robots {
    return Robots.of(native.robotsLoad(data));
  }

  save(): Uint8Array {
    return native.robotsSave(this.#compiled.handle);
  }

  /** Whether a full URL, or a path that starts with "/", may be fetched. */
  allowed(url: Text): boolean {
    return robotsAllowed(this.#compiled.handle, url);
  }

  /** `allowed` for each URL. */
  allowedMany(urls: Iterable<Text>): boolean[] {
    const all = listOf(urls);
    const answers: boolean[] = [];
    for (let start = 0; start < all.length; start += BATCH) {
      const batch = all.length <= BATCH ? all : all.slice(start, start + BATCH);
      const count = batch.length;
      const lines = batch.every((url) => typeof url === "string") ? batch.join("\n") : null;
      const joined = lines === null ? null : robotsAllowedLines(this.#compiled.handle, lines, count);
      // Bytes, a line break in a URL, or a URL that is refused send the batch one by one.
      for (let at = 0; at < count; at++) {
        answers.push(
          joined === null ? this.#allowedAt(batch[at]!, start + at) : joined.charCodeAt(at) === YES,
        );
      }
    }
    return answers;
  }

  #allowedAt(url: Text, position: number): boolean {
    return native.robotsAllowedAt(this.#compiled.handle, url, position);
  }

  /** The answer with its deciding line, rule and cause. */
  explain(url: Text): Explanation {
    const packed = native.robotsExplain(this.#compiled.handle, url);
    const allowed = packed.charCodeAt(0) === YES;
    const feed = packed.indexOf("\n");
    if (feed < 0) return { allowed, line: null, rule: null, reason: packed.slice(1) };
    const space = packed.indexOf(" ", feed);
    const line = Number(packed.slice(feed + 1, space));
    return { allowed, line, rule: packed.slice(space + 1), reason: packed.slice(1, feed) };
  }

  get #facts(): Facts {
    return (this.#known ??= JSON.parse(native.robotsFacts(this.#compiled.handle)));
  }

  /** The Sitemap values, in order. */
  get sitemaps(): string[] {
    return [...this.#facts.sitemaps];
  }

  /** This crawler's Crawl-delay, in seconds as the file gives it. Only "rfc9309" applies it. */
  get crawlDelay(): number | null {
    return this.#facts.crawlDelay;
  }

  get profile(): Profile {
    return this.#facts.profile;
  }

  /** How many rules can match for this crawler. */
  get ruleCount(): number {
    return this.#facts.ruleCount;
  }
}

/** What a robots.txt file does that its author probably did not mean, in order of line. */
export function lint(body: Text): Finding[] {
  return JSON.parse(native.lint(body));
}

/** The answers that differ between two robots.txt files, for each crawler and URL. */
export function diff(
  before: Text,
  after: Text,
  urls: Iterable<string>,
  options?: { agents?: Iterable<string>; profile?: Profile | null },
): Flip[] {
  const { agents = ["Googlebot"], profile } = checked(options);
  return JSON.parse(native.diff(before, after, JSON.stringify([listOf(urls), listOf(agents)]), profile));
}
