/** The addon's functions. Strings that they return are JSON, unless the name or `src/` says otherwise. */

import type { Phase } from "./names.js";

/** Text, or bytes such as a Buffer. */
export type Text = string | Uint8Array;

/** @internal A native object of one kind. */
export type Handle<Kind extends string> = number & { readonly kind: Kind };
/** @internal A verdict's code, or a string of the code and the details. No verdict is 0. */
export type Packed = number | string;

type Maybe<T> = T | null | undefined;
type Robots = Handle<"robots">;
type Crawler = Handle<"crawler">;
type Visit = Handle<"visit">;
type Chain = Handle<"chain">;
type Cache = Handle<"cache">;
type History = Handle<"history">;
type Respond<Self> = (
  self: Self,
  now: number,
  status: number,
  headers: Maybe<Text[]>,
  body: Maybe<Text>,
  error: Maybe<string>,
) => void;
type Saving<Kind extends string> = Record<`${Kind}Save`, (self: Handle<Kind>) => Uint8Array> &
  Record<`${Kind}Load`, (data: Uint8Array) => Handle<Kind>>;

interface Functions {
  constants(): string;
  emptyCall(): void;
  free(handle: number): void;
  describeVerdict(code: number): string;
  classify(status: number): number;
  classifyError(error: string): number;
  classifyResponse(
    now: number,
    url: Text,
    agent: string,
    status: number,
    headers: Maybe<Text[]>,
    body: Maybe<Text>,
  ): Packed;
  robotsUrl(url: Text): string;
  crawlerName(agent: string): string;
  sizeLimit(agent: string, contentType: Maybe<Text>): number;
  isPublicAddress(address: string): boolean;
  maySendHeader(name: string, kind: string, sendCredentials: boolean): boolean;
  lint(body: Text): string;
  diff(before: Text, after: Text, urlsAndAgents: string, profile: Maybe<string>): string;
  extras(body: Text, agent: string): string;

  robotsSlot(): Robots;
  robotsCompile(
    slot: Robots,
    body: Text,
    agent: string,
    profile: Maybe<string>,
    verbatim: boolean,
  ): Robots | string;
  robotsRestore(snapshot: string): Robots;
  robotsAllowed(self: Robots, url: Text): boolean;
  robotsAllowedLines(self: Robots, urls: string, count: number): string | null;
  robotsAllowedAt(self: Robots, url: Text, position: number): boolean;
  robotsExplain(self: Robots, url: Text): string;
  robotsLine(self: Robots, url: Text): number;
  robotsFacts(self: Robots): string;

  crawlerNew(
    agent: string,
    profile: Maybe<string>,
    maxOrigins: Maybe<number>,
    maxBytes: Maybe<number>,
  ): Crawler;
  crawlerFacts(self: Crawler): string;
  crawlerPhase(self: Crawler, now: number, url: Text): Phase;
  crawlerSaveOrigin(self: Crawler, url: Text): Uint8Array;
  crawlerLoadOrigin(self: Crawler, data: Uint8Array): void;

  visitNew(crawler: Crawler, url: Text, maxWait: Maybe<number>, isPrivate: boolean): Visit;
  visitNext(self: Visit, now: number): number | string;
  visitFetchUrl(self: Visit, now: number): string;
  visitRespond: Respond<Visit>;
  visitFail(self: Visit, now: number, error: string): void;
  visitCancel(self: Visit): void;
  visitDone(self: Visit): boolean;
  visitVerdict(self: Visit, own: boolean): Packed;
  visitUrl(self: Visit, last: boolean): string;
  visitHops(self: Visit): string;
  visitRetryAt(self: Visit): number | null;

  chainNew(url: Text, kind: Maybe<string>, isPrivate: boolean): Chain;
  chainFollow(self: Chain, status: number, location: Maybe<Text>): Packed;
  chainUrl(self: Chain): string;
  chainFacts(self: Chain): string;
  chainHops(self: Chain): string;

  cacheNew(agent: string, profile: Maybe<string>): Cache;
  cacheIsDue(self: Cache, now: number): boolean;
  cacheRespond: Respond<Cache>;
  cacheFail(self: Cache, now: number, error: string): void;
  cacheRecordPage(self: Cache, now: number, verdict: string): void;
  cacheCheck(self: Cache, now: number, url: Text): Packed;
  cachePhase(self: Cache, now: number): Phase;
  cacheRobots(self: Cache, now: number): Robots | null;
  cacheFacts(self: Cache): string;

  historyNew(indexed: boolean): History;
  historyRecord(self: History, time: number, verdict: string, target: Maybe<string>): void;
  historyStatus(self: History, now: Maybe<number>): string;
}

/** @internal */
export const native: Functions &
  Saving<"robots"> &
  Saving<"crawler"> &
  Saving<"visit"> &
  Saving<"chain"> &
  Saving<"cache"> &
  Saving<"history"> = require(`../prebuilt/${process.platform}-${process.arch}.node`);

/** @internal */
export const constants: {
  version: string;
  userAgent: string;
  maxWait: number;
  timeout: number;
  errorLinks: number;
} = JSON.parse(native.constants());

const owners = new FinalizationRegistry(native.free);

/** @internal Frees the native object once `owner` has been collected. */
export function own<Held extends number>(owner: object, handle: Held): Held {
  owners.register(owner, handle, owner);
  return handle;
}

/** @internal Frees it now. */
export function disown(owner: object, handle: number): void {
  if (owners.unregister(owner)) native.free(handle);
}
