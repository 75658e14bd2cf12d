/** What Googlebot does with a status, a redirect, a robots.txt file or a network error. */

import { constants } from "./native.js";

export type { ClientError, HeadersInput } from "./arguments.js";
export type { FetchLike } from "./client.js";
export { Crawler, Visit } from "./crawler.js";
export type { CrawlerOptions, FetchStep, Step, VisitOptions, WaitStep } from "./crawler.js";
export type { FetcherOptions } from "./fetcher.js";
export { inspect, inspectMany } from "./inspect.js";
export type { InspectManyOptions } from "./inspect.js";
export type * from "./names.js";
export type { Text } from "./native.js";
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
export type { UrlStatus } from "./parts.js";
export { politeFetch, VisitError } from "./polite-fetch.js";
export type { PoliteFetch, PoliteFetchOptions, VisitedResponse, VisitErrorCode } from "./polite-fetch.js";
export { diff, lint, Robots } from "./robots.js";
export type { Explanation, Finding, Flip, RobotsOptions } from "./robots.js";
export { classify, classifyError, classifyResponse } from "./verdict.js";
export type { Directives, Hop, Verdict } from "./verdict.js";

export const VERSION: string = constants.version;
/** The User-Agent that fetchers send unless the user sets one. It never poses as Googlebot. */
export const USER_AGENT: string = constants.userAgent;
