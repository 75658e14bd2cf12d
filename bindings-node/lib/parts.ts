/** The parts of a visit alone, for engines that keep their own cache or follow their own redirects. */

import { checked, type ClientError, describeError, type HeadersInput, received } from "./arguments.js";
import type { Canonical, ErrorDomain, FetchKind, Phase, Profile } from "./names.js";
import { adopt, HANDLE, native, Owner } from "./native.js";
import { Robots } from "./robots.js";
import type { Hop, Text, UrlStatus, Verdict } from "./signatures.js";
import { frozen, frozenHops, partsOf } from "./verdict.js";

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
export class RedirectChain extends Owner<"RedirectChain"> {
  constructor(url: Text, options?: { kind?: FetchKind; private?: boolean }) {
    const { kind, private: isPrivate = false } = checked(options);
    super(HANDLE, native.chainNew(url, kind ?? "page", isPrivate));
  }

  /** Reads what `save` wrote, in any language. */
  static load(data: Uint8Array): RedirectChain {
    return adopt(RedirectChain, native.chainLoad(data));
  }

  save(): Uint8Array {
    return native.chainSave(this[HANDLE]);
  }

  /** Takes the status and Location of `url`. A "redirect" verdict means that the chain has moved on. */
  follow(status: number, location?: Text | null): Verdict {
    return frozen(native.chainFollow(this[HANDLE], status, location));
  }

  /** The URL to fetch next, or the one at which the chain ended. */
  get url(): string {
    return native.chainFacts(this[HANDLE]).url;
  }

  /** "strong" if every hop is permanent, else "weak". */
  get canonical(): Canonical {
    return native.chainFacts(this[HANDLE]).canonical;
  }

  /** Whether `url` must be refused if its name resolves to an address that is not public. */
  get publicOnly(): boolean {
    return native.chainFacts(this[HANDLE]).publicOnly;
  }

  /** Whether the caller's Authorization and cookies may be sent to `url`. */
  get sendCredentials(): boolean {
    return native.chainFacts(this[HANDLE]).sendCredentials;
  }

  /** The redirects followed so far. */
  get hops(): Hop[] {
    return frozenHops(native.chainHops(this[HANDLE]));
  }
}

/** The cached copy and outage timeline of one origin's robots.txt. */
export class RobotsCache extends Owner<"RobotsCache"> {
  constructor(agent: string = "Googlebot", options?: { profile?: Profile | null }) {
    super(HANDLE, native.cacheNew(agent, checked(options).profile));
  }

  /** Reads what `save` wrote, in any language. */
  static load(data: Uint8Array): RobotsCache {
    return adopt(RobotsCache, native.cacheLoad(data));
  }

  save(): Uint8Array {
    return native.cacheSave(this[HANDLE]);
  }

  /** Whether robots.txt should be fetched now. */
  isDue(now: number): boolean {
    return native.cacheIsDue(this[HANDLE], now);
  }

  /** Records the last response of a fetch. A redirect counts as one that could not be followed. */
  respond(
    now: number,
    status: number,
    headers?: HeadersInput | null,
    body?: Text | null,
    options?: { error?: ClientError },
  ): void {
    native.cacheRespond(this[HANDLE], now, received(status, headers, body, checked(options).error));
  }

  /** Records a fetch that got no response. It takes what `classifyError` takes. */
  fail(now: number, error: ClientError, domain?: ErrorDomain): void {
    native.cacheFail(this[HANDLE], now, describeError(error, domain));
  }

  /** Records a page fetch on this origin. It matters only once an outage has lasted 30 days. */
  recordPage(now: number, verdict: Verdict): void {
    native.cacheRecordPage(this[HANDLE], now, partsOf(verdict));
  }

  /** The "blocked" or "robots_unreachable" verdict that stops a fetch of a full URL, or null to go ahead. */
  check(now: number, url: Text): Verdict | null {
    return frozen(native.cacheCheck(this[HANDLE], now, url));
  }

  /** Which rules are in force. */
  phase(now: number): Phase {
    return native.cachePhase(this[HANDLE], now);
  }

  /** The compiled file that is in force, if one is. */
  robots(now: number): Robots | null {
    const handle = native.cacheRobots(this[HANDLE], now);
    return handle === null ? null : adopt(Robots, handle);
  }

  /** When the copy expires or the next retry falls, or null before the first fetch. */
  get dueAt(): number | null {
    return native.cacheFacts(this[HANDLE]).dueAt;
  }

  /** When the outage began, if there is one. */
  get outageSince(): number | null {
    return native.cacheFacts(this[HANDLE]).outageSince;
  }
}

/** A URL's dated verdicts, in any order. */
export class History extends Owner<"History"> {
  /** `indexed` says that the URL was indexed before its first verdict. */
  constructor(options?: { indexed?: boolean }) {
    super(HANDLE, native.historyNew(checked(options).indexed ?? false));
  }

  /** Reads what `save` wrote, in any language. */
  static load(data: Uint8Array): History {
    return adopt(History, native.historyLoad(data));
  }

  save(): Uint8Array {
    return native.historySave(this[HANDLE]);
  }

  /** Adds the URL's own verdict. */
  record(time: number, verdict: Verdict): void {
    native.historyRecord(this[HANDLE], time, partsOf(verdict));
  }

  /** Where the URL stands at `now` if its latest verdict by then still holds, or as of the last verdict. */
  status(now?: number): UrlStatus {
    return native.historyStatus(this[HANDLE], now);
  }
}
