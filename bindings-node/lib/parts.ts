/** The parts of a visit alone, for engines that keep their own cache or follow their own redirects. */

import { checked, type ClientError, describeError, flatHeaders, type HeadersInput } from "./arguments.js";
import type { Canonical, ErrorDomain, FetchKind, Phase, Profile, UrlState } from "./names.js";
import { type Handle, native, own, type Text } from "./native.js";
import { Robots } from "./robots.js";
import { type Hop, repack, unpack, unpackHops, unpackIfAny, type Verdict } from "./verdict.js";

/** The URL of the robots.txt file that governs `url`. */
export function robotsUrl(url: Text): string {
  return native.robotsUrl(url);
}

/** The name that robots.txt knows a User-Agent header by. A browser's header gives "*". */
export function crawlerName(agent: string): string {
  return native.crawlerName(agent);
}

/** How many bytes of a response a crawler reads, after decompression. */
export function sizeLimit(agent: string = "Googlebot", contentType?: Text | null): number {
  return native.sizeLimit(agent, contentType);
}

/** Whether an IP address is on the public internet. Hold `publicOnly` steps against this. */
export function isPublicAddress(address: string): boolean {
  return native.isPublicAddress(address);
}

/** Whether a header of yours may go with a fetch, given the step's `kind` and `sendCredentials`. */
export function maySendHeader(name: string, kind: FetchKind, sendCredentials: boolean): boolean {
  return native.maySendHeader(name, kind, sendCredentials);
}

/** A chain of redirects: 10 hops for a page, 5 for robots.txt. */
export class RedirectChain {
  #handle: Handle<"chain">;

  constructor(url: Text, options?: { kind?: FetchKind; private?: boolean }) {
    const { kind, private: isPrivate = false } = checked(options);
    this.#handle = own(this, native.chainNew(url, kind, isPrivate));
  }

  /** Reads what `save` wrote, in any language. */
  static load(data: Uint8Array): RedirectChain {
    const chain = new RedirectChain("http://localhost/");
    chain.#handle = own(chain, native.chainLoad(data));
    return chain;
  }

  save(): Uint8Array {
    return native.chainSave(this.#handle);
  }

  /** Takes the status and Location of `url`. A "redirect" verdict means that the chain has moved on. */
  follow(status: number, location?: Text | null): Verdict {
    return unpack(native.chainFollow(this.#handle, status, location));
  }

  get #facts(): Pick<RedirectChain, "canonical" | "publicOnly" | "sendCredentials"> {
    return JSON.parse(native.chainFacts(this.#handle));
  }

  /** The URL to fetch next, or the one at which the chain ended. */
  get url(): string {
    return native.chainUrl(this.#handle);
  }

  /** "strong" if every hop is permanent, else "weak". */
  get canonical(): Canonical {
    return this.#facts.canonical;
  }

  /** Whether `url` must be refused if its name resolves to an address that is not public. */
  get publicOnly(): boolean {
    return this.#facts.publicOnly;
  }

  /** Whether the caller's Authorization and cookies may be sent to `url`. */
  get sendCredentials(): boolean {
    return this.#facts.sendCredentials;
  }

  /** The redirects followed so far. */
  get hops(): Hop[] {
    return unpackHops(native.chainHops(this.#handle));
  }
}

/** The cached copy and outage timeline of one origin's robots.txt. */
export class RobotsCache {
  #handle: Handle<"cache">;

  constructor(agent: string = "Googlebot", options?: { profile?: Profile | null }) {
    this.#handle = own(this, native.cacheNew(agent, checked(options).profile));
  }

  /** Reads what `save` wrote, in any language. */
  static load(data: Uint8Array): RobotsCache {
    const cache = new RobotsCache();
    cache.#handle = own(cache, native.cacheLoad(data));
    return cache;
  }

  save(): Uint8Array {
    return native.cacheSave(this.#handle);
  }

  /** Whether robots.txt should be fetched now. */
  isDue(now: number): boolean {
    return native.cacheIsDue(this.#handle, now);
  }

  /** Records the last response of a fetch. A redirect counts as one that could not be followed. */
  respond(
    now: number,
    status: number,
    headers?: HeadersInput | null,
    body?: Text | null,
    options?: { error?: ClientError },
  ): void {
    const { error } = checked(options);
    native.cacheRespond(
      this.#handle,
      now,
      status,
      flatHeaders(headers),
      body,
      error == null ? undefined : describeError(error),
    );
  }

  /** Records a fetch that got no response. It takes what `classifyError` takes. */
  fail(now: number, error: ClientError, domain?: ErrorDomain): void {
    native.cacheFail(this.#handle, now, describeError(error, domain));
  }

  /** Records a page fetch on this origin. It matters only once an outage has lasted 30 days. */
  recordPage(now: number, verdict: Verdict): void {
    native.cacheRecordPage(this.#handle, now, repack(verdict));
  }

  /** The "blocked" or "robots_unreachable" verdict that stops a fetch of a full URL, or null to go ahead. */
  check(now: number, url: Text): Verdict | null {
    return unpackIfAny(native.cacheCheck(this.#handle, now, url));
  }

  /** Which rules are in force. */
  phase(now: number): Phase {
    return native.cachePhase(this.#handle, now);
  }

  /** The compiled file that is in force, if one is. */
  robots(now: number): Robots | null {
    const handle = native.cacheRobots(this.#handle, now);
    return handle === null ? null : Robots.of(handle);
  }

  /** When the copy expires or the next retry falls, or null before the first fetch. */
  get dueAt(): number | null {
    return JSON.parse(native.cacheFacts(this.#handle)).dueAt;
  }

  /** When the outage began, if there is one. */
  get outageSince(): number | null {
    return JSON.parse(native.cacheFacts(this.#handle)).outageSince;
  }
}

/** Where a URL stands in the index at one moment. */
export interface UrlStatus {
  state: UrlState;
  since: number | null;
  /** When errors drop it, or a temporary redirect becomes permanent, unless it is fixed first. */
  fixBy: number | null;
  /** Where it redirects. */
  target: string | null;
}

/** A URL's dated verdicts, in any order. */
export class History {
  #handle: Handle<"history">;

  /** `indexed` says that the URL was indexed before its first verdict. */
  constructor(options?: { indexed?: boolean }) {
    this.#handle = own(this, native.historyNew(checked(options).indexed ?? false));
  }

  /** Reads what `save` wrote, in any language. */
  static load(data: Uint8Array): History {
    const history = new History();
    history.#handle = own(history, native.historyLoad(data));
    return history;
  }

  save(): Uint8Array {
    return native.historySave(this.#handle);
  }

  /** Adds the URL's own verdict. */
  record(time: number, verdict: Verdict): void {
    native.historyRecord(this.#handle, time, repack(verdict), verdict.target);
  }

  /** Where the URL stands at `now` if its latest verdict by then still holds, or as of the last verdict. */
  status(now?: number): UrlStatus {
    const { state, since, fix_by: fixBy, target } = JSON.parse(native.historyStatus(this.#handle, now));
    return { state, since, fixBy, target };
  }
}
