/** JavaScript arguments as the addon takes them. */

import type { ErrorDomain } from "./names.js";
import { native } from "./native.js";
import type { DescribedError, Received, Text } from "./signatures.js";

/** A thrown error, a client's code such as "ENOTFOUND", a failure's name, or a numeric code with its domain. */
export type ClientError = unknown;

/** Pairs, a Headers or Map, a plain object, or node:http's flat `rawHeaders`. Strings are Latin-1, as clients give them. */
export type HeadersInput =
  | Iterable<readonly [Text, Text]>
  | readonly string[]
  | Readonly<Record<string, Text | number | readonly Text[] | undefined>>;

const NO_OPTIONS = Object.freeze({});

/** @internal A profile given in place of the options would otherwise be ignored. */
export function checked<Options extends object>(options: Options | undefined): Partial<Options> {
  if (options === undefined || options === null) return NO_OPTIONS;
  if (typeof options !== "object") throw new TypeError(`expected an options object, not a ${typeof options}`);
  return options;
}

/** @internal */
export function listOf<Item>(items: Iterable<Item>): Item[] {
  if (typeof items === "string" || typeof items?.[Symbol.iterator] !== "function") {
    throw new TypeError("expected an array or other iterable");
  }
  return Array.isArray(items) ? items : [...items];
}

/** @internal Names and values in turn. */
export function flatHeaders(headers: HeadersInput): Text[] {
  if (typeof headers !== "object") throw new TypeError("expected headers as pairs or an object");
  if (Array.isArray(headers) && headers.length % 2 === 0 && typeof headers[0] === "string") return headers;
  const flat: Text[] = [];
  for (const pair of Symbol.iterator in headers ? headers : Object.entries(headers)) {
    if (!Array.isArray(pair) || pair.length !== 2)
      throw new TypeError("expected each header as a [name, value] pair");
    for (const value of Array.isArray(pair[1]) ? pair[1] : [pair[1]]) {
      if (value !== undefined) flat.push(pair[0], typeof value === "number" ? String(value) : value);
    }
  }
  return flat;
}

/** @internal */
export function received(
  status: number,
  headers?: HeadersInput | null,
  body?: Text | null,
  error?: ClientError,
): Received {
  return [status, flatHeaders(headers ?? []), body ?? null, error == null ? null : describeError(error)];
}

interface Thrown {
  name?: unknown;
  code?: unknown;
  message?: unknown;
  status?: unknown;
  statusCode?: unknown;
  cause?: unknown;
  errors?: unknown;
  response?: { status?: unknown; statusCode?: unknown };
}

const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** @internal For the core's table of clients' errors. */
export function describeError(error: ClientError, domain?: ErrorDomain): DescribedError {
  if (typeof error === "string") return { name: error };
  if (typeof error === "number") {
    if (domain === undefined)
      throw new TypeError('a numeric code needs its domain: "curl", "errno" or "getaddrinfo"');
    return { code: [domain, error] };
  }
  if (typeof error !== "object" || error === null)
    throw new TypeError("expected an error, an error's name or a code");
  // A Set visits what is added while it is walked, and a cycle only once.
  const errors = new Set<Thrown>([error]);
  for (const { cause, errors: members } of errors) {
    for (const inner of [cause, ...(Array.isArray(members) ? members.slice(0, native.ERROR_LINKS) : [])]) {
      if (typeof inner === "object" && inner !== null && errors.size < native.ERROR_LINKS) errors.add(inner);
    }
  }
  const chain = [...errors].map(({ name, code, message, status, statusCode, response }) => ({
    name: text(name) ?? "Object",
    code: text(code),
    message: text(message) ?? "",
    status: [status, statusCode, response?.status, response?.statusCode].find(Number.isSafeInteger) as number,
  }));
  return { chain };
}
