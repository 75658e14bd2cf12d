/** What Googlebot does with a status, a redirect, a robots.txt file or a network error. */

import { native } from "./native.js";

export type { ClientError, HeadersInput } from "./arguments.js";
export type { FetchLike } from "./client.js";
export { Crawler, Visit } from "./crawler.js";
export type { CrawlerOptions, FetchStep, Step, VisitOptions, WaitStep } from "./crawler.js";
export type { FetcherOptions } from "./fetcher.js";
export { inspect, inspectMany } from "./inspect.js";
export type { InspectManyOptions } from "./inspect.js";
export type * from "./names.js";
export {
  crawlerName,
  History,
  isPublicAddress,
  maySendHeader,
  RedirectChain,
  RobotsCache,
  robotsUrl,
  sizeLimit,
} from "./parts.js";
export { politeFetch, VisitError } from "./polite-fetch.js";
export type { PoliteFetch, PoliteFetchOptions, VisitedResponse, VisitErrorCode } from "./polite-fetch.js";
export { diff, lint, Robots } from "./robots.js";
export type { RobotsOptions } from "./robots.js";
export type { Directives, Explanation, Finding, Flip, Hop, Text, UrlStatus, Verdict } from "./signatures.js";
export { classify, classifyError, classifyResponse } from "./verdict.js";

export const VERSION: string = native.VERSION;
/** The User-Agent that fetchers send unless the user sets one. It never poses as Googlebot. */
export const USER_AGENT: string = native.USER_AGENT;
