/** One request of a visit, bounded in time and size. */

import type { Client, Incoming, Outgoing } from "./client.js";

/** @internal A longer timer would fire at once. */
export const LONGEST_TIMER = 2 ** 31 - 1;

/** @internal What arrived. */
export interface Exchange {
  head?: Omit<Incoming, "body">;
  body: Buffer<ArrayBuffer>;
  /** What ended it early, unless that was the size limit. */
  error?: unknown;
}

/** @internal Reads at most `maxBytes`. It rejects only if the request's own signal aborts. */
export async function exchange(
  client: Client,
  request: Outgoing,
  maxBytes: number,
  timeout: number,
): Promise<Exchange> {
  request.signal.throwIfAborted();
  const ending = new AbortController();
  const signal = AbortSignal.any([request.signal, ending.signal]);
  const deadline = setTimeout(
    () => ending.abort(new DOMException(`no whole response came in ${timeout} ms`, "TimeoutError")),
    Math.min(timeout, LONGEST_TIMER),
  );
  const chunks: Uint8Array[] = [];
  let size = 0;
  let head: Exchange["head"];
  let error: unknown;

  async function read(): Promise<void> {
    const { body, ...rest } = await client({ ...request, signal });
    head = rest;
    for await (const chunk of body ?? []) {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= maxBytes || signal.aborted) break;
    }
  }

  try {
    // A look-up cannot be aborted, and a given fetch may ignore its signal.
    await new Promise<void>((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason), { once: true });
      read().then(resolve, reject);
    });
  } catch (caught) {
    error = caught;
  }
  clearTimeout(deadline);
  // This closes the connection if the body was left unfinished.
  ending.abort();
  // The caller's own deadline is a cancellation, and no timeout of the site's.
  request.signal.throwIfAborted();
  return { head, body: Buffer.concat(chunks, Math.min(size, maxBytes)), error };
}
