/** Verdicts, and the functions that give one. */

import { checked, type ClientError, describeError, type HeadersInput, received } from "./arguments.js";
import type { ErrorDomain } from "./names.js";
import { native } from "./native.js";
import type { Hop, Text, Verdict, VerdictParts } from "./signatures.js";

/** @internal */
export function frozen<Found extends Verdict | null>(verdict: Found): Found {
  Object.freeze(verdict?.directives);
  return Object.freeze(verdict) as Found;
}

/** @internal */
export function frozenHops(hops: Hop[]): Hop[] {
  for (const hop of hops) frozen(hop.verdict);
  return hops;
}

/** @internal */
export function partsOf(verdict: Verdict): VerdictParts {
  if (typeof verdict?.rule !== "string") {
    throw Object.assign(new TypeError("expected a verdict, as classify gives"), {
      code: "ERR_INVALID_ARG_VALUE",
    });
  }
  const { rule, canonical, status = null, failure = null, target = null } = verdict;
  return [rule, canonical, status, failure, target];
}

// Verdicts are frozen, so one object serves every call for a status.
const byStatus = new Map<number, Verdict>();

/** The verdict for an HTTP status from 100 to 999. */
export function classify(status: number): Verdict {
  if (!byStatus.has(status)) byStatus.set(status, frozen(native.classify(status)));
  return byStatus.get(status)!;
}

/**
 * The verdict for a thrown error, a client's code such as "ENOTFOUND", or a failure's name.
 * An error that is not the site's, such as a bug or a cancellation, throws with the code ERR_NOT_THE_SITE.
 */
export function classifyError(error: ClientError, domain?: ErrorDomain): Verdict {
  return frozen(native.classifyError(describeError(error, domain)));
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
  return frozen(native.classifyResponse(now, url, agent, received(status, headers, body)));
}
