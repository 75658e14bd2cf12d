/** node:http as a client. Unlike fetch, it takes a resolver and shows a compressed stream that was cut. */

import { type IncomingMessage, request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import type { LookupFunction } from "node:net";
import { pipeline, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";

import { type Client, refusingPrivate } from "./client.js";

const ACCEPT_ENCODING = "gzip, br";
const DECODERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["x-gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);
/** Each coding costs a decoder's memory, and the site chooses how many to declare. */
const MOST_CODINGS = 5;

/** node:http has no error of its own for some faults, so they borrow its code for the like. */
const FAULT_CODES = { protocol: "HPE_INVALID_STATUS", decoding: "Z_DATA_ERROR" };
const fault = (kind: keyof typeof FAULT_CODES, message: string) =>
  Object.assign(new Error(message), { code: FAULT_CODES[kind] });

async function* decoded(response: IncomingMessage): AsyncGenerator<Uint8Array> {
  const chunks = response[Symbol.asyncIterator]();
  const first = await chunks.next();
  // A 304 or the answer to a HEAD declares a coding and has nothing to decode.
  if (first.done) return;
  let body: AsyncIterable<Uint8Array> = (async function* () {
    yield first.value;
    yield* chunks;
  })();
  const codings = (response.headers["content-encoding"] ?? "").toLowerCase().split(",");
  if (codings.length > MOST_CODINGS) {
    throw fault("decoding", `the body has ${codings.length} content codings`);
  }
  for (const coding of codings.toReversed()) {
    const decoder = DECODERS.get(coding.trim());
    // An error destroys the decoder, so it reaches whoever reads the body.
    if (decoder) body = pipeline(body, decoder(), () => {});
  }
  yield* body;
}

function pairs(flat: string[]): [string, string][] {
  return flat.flatMap((name, at) => (at % 2 === 0 ? [[name, flat[at + 1]!] as [string, string]] : []));
}

/** @internal */
export function httpClient(lookup: LookupFunction): Client {
  return ({ url, method, headers, body, publicOnly, signal }) =>
    new Promise((resolve, reject) => {
      let answer: IncomingMessage | undefined;
      const onResponse = (response: IncomingMessage) => {
        // The stream keeps an error for its reader. With no listener it would also end the process.
        answer = response.on("error", () => {});
        const { statusCode = 0, statusMessage = "", rawHeaders } = response;
        if (statusCode < 100) return reject(fault("protocol", `the status is ${statusCode}`));
        const head = { status: statusCode, statusText: statusMessage, headers: pairs(rawHeaders) };
        resolve({ ...head, body: decoded(response) });
      };
      (url.startsWith("https:") ? httpsRequest : httpRequest)(url, {
        method,
        headers: { accept: "*/*", ...headers, "accept-encoding": ACCEPT_ENCODING },
        signal,
        lookup: publicOnly ? refusingPrivate(lookup) : lookup,
        // A pooled connection would skip the resolver, and with it the check.
        agent: false,
      })
        .on("response", onResponse)
        // After the head, the request gets the real error and the response a mere "aborted".
        .on("error", (error) => (answer ? answer.destroy(error) : reject(error)))
        .on("close", () => reject(fault("protocol", "no final response came")))
        .end(body);
    });
}
