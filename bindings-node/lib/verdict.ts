/** Verdicts, and the functions that give one. */

import { checked, type ClientError, describeError, flatHeaders, type HeadersInput } from "./arguments.js";
import type {
  Basis,
  Canonical,
  CrawlRate,
  ErrorDomain,
  Failure,
  ImagePreview,
  IndexEffect,
  Outcome,
  Rule,
} from "./names.js";
import { native, type Packed, type Text } from "./native.js";

/** What a crawler does with a URL, and why. Verdicts are frozen plain objects. */
export interface Verdict {
  /** What happened. */
  readonly outcome: Outcome;
  /** What it does to the URL's place in the index. */
  readonly index: IndexEffect;
  /** What it does to the host's crawl rate. */
  readonly crawlRate: CrawlRate;
  /** The redirect's signal or, for a visit, that of its whole chain. */
  readonly canonical: Canonical;
  /** The response's status. For robots_unreachable, that of robots.txt. */
  readonly status: number | null;
  /** The kind of network error. For robots_unreachable, that of robots.txt. */
  readonly failure: Failure | null;
  /** Search Console's wording, where it is known to have one. */
  readonly label: string | null;
  /** The stable id of the rule that decided. */
  readonly rule: Rule;
  /** How well that rule is known. */
  readonly basis: Basis;
  /** What it means, and what to do about it. */
  readonly explanation: string;
  /** What decided it: the error message found, the robots.txt line, the refused target. */
  readonly evidence: string | null;
  /** Where a redirect points. */
  readonly target: string | null;
  /** The page's rel=canonical, unless it names several different ones. */
  readonly canonicalUrl: string | null;
  /** The robots meta tags and X-Robots-Tag headers that bind this crawler. */
  readonly directives: Directives;
  /** Whether the response reached the crawler's size limit, so that only its start counts. */
  readonly sizeLimited: boolean;
}

/** What a page asks of one crawler. */
export interface Directives {
  readonly noindex: boolean;
  readonly nofollow: boolean;
  readonly nosnippet: boolean;
  readonly noimageindex: boolean;
  readonly notranslate: boolean;
  readonly indexifembedded: boolean;
  /** The longest snippet in characters; -1 is no limit. */
  readonly maxSnippet: number | null;
  readonly maxImagePreview: ImagePreview | null;
  /** The longest video preview in seconds; -1 is no limit. */
  readonly maxVideoPreview: number | null;
  /** When the page leaves the results, in Unix milliseconds. */
  readonly unavailableAfter: number | null;
}

/** One redirect that was followed. */
export interface Hop {
  readonly url: string;
  readonly status: number;
  readonly target: string;
  /** Its own verdict. */
  readonly verdict: Verdict;
}

// oxlint-disable-next-line typescript/no-explicit-any -- the addon's JSON has the core's field names
type Details = Record<string, any>;

function assemble(base: Verdict, details: Details): Verdict {
  return Object.freeze({
    outcome: base.outcome,
    index: base.index,
    crawlRate: base.crawlRate,
    canonical: base.canonical,
    status: base.status,
    failure: base.failure,
    label: base.label,
    rule: base.rule,
    basis: base.basis,
    explanation: base.explanation,
    evidence: details.evidence,
    target: details.target ?? null,
    canonicalUrl: details.canonical_url ?? null,
    directives: details.directives ? directivesOf(details.directives) : base.directives,
    sizeLimited: details.size_limited ?? false,
  });
}

function directivesOf(found: Details): Directives {
  return Object.freeze({
    noindex: found.noindex,
    nofollow: found.nofollow,
    nosnippet: found.nosnippet,
    noimageindex: found.noimageindex,
    notranslate: found.notranslate,
    indexifembedded: found.indexifembedded,
    maxSnippet: found.max_snippet,
    maxImagePreview: found.max_image_preview,
    maxVideoPreview: found.max_video_preview,
    unavailableAfter: found.unavailable_after,
  });
}

// Verdicts are frozen, so one object serves every call for a code or a status.
const byStatus = Array.from<Verdict | undefined>({ length: 1000 });
const byCode = new Map<number, Verdict>();

function ofCode(code: number): Verdict {
  let verdict = byCode.get(code);
  if (verdict === undefined) {
    const [base, details] = JSON.parse(native.describeVerdict(code));
    byCode.set(code, (verdict = assemble(base, details)));
  }
  return verdict;
}

const detailed = ([code, details]: [number, Details]): Verdict => assemble(ofCode(code), details);

/** @internal */
export function unpack(packed: Packed): Verdict {
  if (typeof packed === "number") return ofCode(packed);
  if (packed[0] === "[") return detailed(JSON.parse(packed));
  const mark = packed.search(/[ >]/);
  const text = packed.slice(mark + 1);
  const details = packed[mark] === " " ? { evidence: text } : { evidence: null, target: text };
  return assemble(ofCode(Number(packed.slice(0, mark))), details);
}

/** @internal */
export function unpackIfAny(packed: Packed): Verdict | null {
  return packed === 0 ? null : unpack(packed);
}

/** @internal */
export function unpackHops(json: string): Hop[] {
  return JSON.parse(json).map(([url, target, packed]: [string, string, [number, Details]]) => {
    const verdict = detailed(packed);
    return { url, status: verdict.status, target, verdict };
  });
}

/** @internal A verdict, perhaps one that has been through JSON, for the addon. */
export function repack({ rule, canonical, status, failure }: Verdict): string {
  return JSON.stringify({ rule, canonical, status, failure });
}

/** The verdict for an HTTP status from 100 to 999. */
export function classify(status: number): Verdict {
  return (
    (typeof status === "number" && byStatus[status]) || (byStatus[status] = ofCode(native.classify(status)))
  );
}

/**
 * The verdict for a thrown error, a client's code such as "ENOTFOUND", or a failure's name.
 * An error that is not the site's, such as a bug or a cancellation, throws with the code ERR_NOT_THE_SITE.
 */
export function classifyError(error: ClientError, domain?: ErrorDomain): Verdict {
  return ofCode(native.classifyError(describeError(error, domain)));
}

/** The verdict on one whole response: its status, headers, meta tags and text. It follows no redirect. */
export function classifyResponse(
  url: Text,
  status: number,
  headers?: HeadersInput | null,
  body?: Text | null,
  options?: { agent?: string; now?: number },
): Verdict {
  const { agent = "Googlebot", now = Date.now() } = checked(options);
  return unpack(native.classifyResponse(now, url, agent, status, flatHeaders(headers), body));
}
