/** Crawlers, visits and their steps. Times are Unix milliseconds, as Date.now() gives them. */

import { checked, type ClientError, describeError, type HeadersInput, received } from "./arguments.js";
import type { ErrorDomain, FetchKind, Phase, Profile, WaitReason } from "./names.js";
import { adopt, HANDLE, native, Owner } from "./native.js";
import type { Hop, Text, Verdict } from "./signatures.js";
import { frozen, frozenHops } from "./verdict.js";

export interface CrawlerOptions {
  /** By default, Google's crawlers get "google" and others "rfc9309". */
  profile?: Profile | null;
  /** Past this many origins, the least recently used is forgotten. */
  maxOrigins?: number;
  /** The same for the bytes of their compiled rules. By default 512 MiB. */
  maxBytes?: number;
}

export interface VisitOptions {
  /** The most milliseconds to wait for pace, in all. Past it the visit ends with no verdict and a `retryAt`. */
  maxWait?: number;
  /** Says that the URL's host is private though its name does not show it, so that hops may be too. */
  private?: boolean;
}

/** Fetch this, following no redirect, then call `respond` or `fail`. */
export interface FetchStep {
  readonly action: "fetch";
  /** Escaped as it must be sent. */
  readonly url: string;
  readonly kind: FetchKind;
  /** Read at most this much of the body, after decompression. That cut is no error. */
  readonly maxBytes: number;
  /** Whether to fail with "private_address" if the name resolves to an address that is not public. */
  readonly publicOnly: boolean;
  /** Whether the caller's Authorization and cookies may be sent. */
  readonly sendCredentials: boolean;
}

/** Call `next` again at `until`. */
export interface WaitStep {
  readonly action: "wait";
  readonly until: number;
  readonly reason: WaitReason;
}

/** What a visit needs next. */
export type Step = FetchStep | WaitStep | { readonly action: "done" };

/** Remembers each origin's robots.txt and each host's pace, for any number of visits at once. */
export class Crawler extends Owner<"Crawler"> {
  /** `agent` is a crawler's name or a whole User-Agent header. */
  constructor(agent: string = "Googlebot", options?: CrawlerOptions) {
    const { profile, maxOrigins, maxBytes } = checked(options);
    super(HANDLE, native.crawlerNew(agent, profile, maxOrigins, maxBytes));
  }

  /** Reads what `save` wrote, in any language. */
  static load(data: Uint8Array): Crawler {
    return adopt(Crawler, native.crawlerLoad(data));
  }

  /** Everything that the crawler remembers. */
  save(): Uint8Array {
    return native.crawlerSave(this[HANDLE]);
  }

  /** Starts a visit to a full http or https URL. */
  visit(url: Text, options?: VisitOptions): Visit {
    const { maxWait = null, private: isPrivate = false } = checked(options);
    return adopt(Visit, native.visitNew(this[HANDLE], url, maxWait, isPrivate));
  }

  /** Which robots.txt rules are in force for a URL's origin. */
  phase(now: number, url: Text): Phase {
    return native.crawlerPhase(this[HANDLE], now, url);
  }

  /** The robots.txt state of a URL's origin and the pace of its host, for workers that share a store. */
  saveOrigin(url: Text): Uint8Array {
    return native.crawlerSaveOrigin(this[HANDLE], url);
  }

  /** Replaces what this crawler knows of one origin with what `saveOrigin` wrote. */
  loadOrigin(data: Uint8Array): void {
    native.crawlerLoadOrigin(this[HANDLE], data);
  }

  /** The name that robots.txt groups are matched against. */
  get agent(): string {
    return native.crawlerFacts(this[HANDLE]).agent;
  }

  get profile(): Profile {
    return native.crawlerFacts(this[HANDLE]).profile;
  }

  /** How many origins it remembers now. */
  get originCount(): number {
    return native.crawlerFacts(this[HANDLE]).originCount;
  }
}

/** One URL's way to a verdict: robots.txt when it is due, then the page and each hop. `Crawler.visit` makes one. */
export class Visit extends Owner<"Visit"> {
  /** Reads what `save` wrote, in any language. */
  static load(data: Uint8Array): Visit {
    return adopt(Visit, native.visitLoad(data));
  }

  /** A finished visit as bytes. */
  save(): Uint8Array {
    return native.visitSave(this[HANDLE]);
  }

  /** What to do now. Asking again before a fetch is answered gives the same fetch. */
  next(now: number): Step {
    return native.visitNext(this[HANDLE], now) as Step;
  }

  /**
   * Reports the response to the current fetch. `body` is decompressed, or left out if it was not read.
   * `error` is whatever ended the body early: it makes a 2xx a network error, and leaves any other status standing.
   */
  respond(
    now: number,
    status: number,
    headers?: HeadersInput | null,
    body?: Text | null,
    options?: { error?: ClientError },
  ): void {
    native.visitRespond(this[HANDLE], now, received(status, headers, body, checked(options).error));
  }

  /** Reports that the current fetch got no response. It takes what `classifyError` takes. */
  fail(now: number, error: ClientError, domain?: ErrorDomain): void {
    native.visitFail(this[HANDLE], now, describeError(error, domain));
  }

  /** Ends the visit with no verdict, and lets another fetch robots.txt at once. A finished visit stays as it is. */
  cancel(): void {
    native.visitCancel(this[HANDLE]);
  }

  get done(): boolean {
    return native.visitFacts(this[HANDLE]).done;
  }

  /** The verdict on `finalUrl`. It is null until the end, after `cancel`, and past `maxWait`. */
  get verdict(): Verdict | null {
    return frozen(native.visitVerdict(this[HANDLE]));
  }

  /** The verdict on the first URL itself, which is what its History takes. */
  get ownVerdict(): Verdict | null {
    return frozen(native.visitOwnVerdict(this[HANDLE]));
  }

  /** The URL that was asked for, normalised. */
  get url(): string {
    return native.visitFacts(this[HANDLE]).url;
  }

  /** The URL that the visit has reached. */
  get finalUrl(): string {
    return native.visitFacts(this[HANDLE]).finalUrl;
  }

  /** The redirects followed. */
  get hops(): Hop[] {
    return frozenHops(native.visitHops(this[HANDLE]));
  }

  /** When to come back, after an outage, a server or network error, or a wait past `maxWait`. */
  get retryAt(): number | null {
    return native.visitFacts(this[HANDLE]).retryAt;
  }

  toJSON(): Pick<Visit, "url" | "finalUrl" | "done" | "verdict" | "hops" | "retryAt"> {
    const { url, finalUrl, done, verdict, hops, retryAt } = this;
    return { url, finalUrl, done, verdict, hops, retryAt };
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): object {
    return this.toJSON();
  }
}
