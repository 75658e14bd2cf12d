/** One fetch of a visit with a user's own client, bounded in time and size. */

import type { BodyReader } from "./body-reader.js";
import type { Client, Incoming } from "./client.js";
import { native } from "./native.js";
import { maySendHeader } from "./parts.js";
import type { Job } from "./runner.js";
import type { KeptResponse } from "./signatures.js";
import { classifyError } from "./verdict.js";
import type { FetchStep, Visit } from "./visit.js";

/** @internal A longer timer would fire at once. */
export const LONGEST_TIMER = 2 ** 31 - 1;

/** fetch refuses a URL that holds a user name or password, so they move to the header that they stand for. */
function target({ url, kind, sendCredentials }: FetchStep, given: Job["headers"]) {
  const parsed = new URL(url);
  const all = { ...given };
  if (parsed.username !== "" || parsed.password !== "") {
    const { unescape } = require("node:querystring") as typeof import("node:querystring");
    const login = Buffer.from(unescape(`${parsed.username}:${parsed.password}`)).toString("base64");
    all.authorization ??= `Basic ${login}`;
    parsed.username = parsed.password = "";
    url = parsed.href;
  }
  const fitting = Object.entries(all).filter(([name]) => maySendHeader(name, kind, sendCredentials));
  const headers: Job["headers"] = { "user-agent": native.USER_AGENT, ...Object.fromEntries(fitting) };
  // fetch decodes a body itself, and takes a stream that was cut for a whole one.
  if (kind === "robots") headers["accept-encoding"] = "identity";
  return { url, headers };
}

/** fetch joins repeated headers with ", ". Read as one, they would lead to a 404, which means no rules. */
function firstLocation(joined: string, { kind }: FetchStep): string {
  const parts = joined.split(", ");
  return kind === "robots" || new Set(parts).size === 1 ? parts[0]! : joined;
}

/** @internal Reports to the visit. It rejects with an error that is not the site's, as the client threw it. */
export async function exchange(
  client: Client,
  visit: Visit,
  job: Job,
  timeout: number,
): Promise<{ response?: KeptResponse; cause?: unknown }> {
  const step = visit.next(Date.now()) as FetchStep;
  const page = step.kind === "page" ? job.page : undefined;
  const { method = "GET", body: sent, maxBytes, follow = true } = page ?? {};
  const ending = new AbortController();
  const signal = AbortSignal.any([job.signal, ending.signal]);
  const deadline = setTimeout(
    () => ending.abort(new DOMException(`no whole response came in ${timeout} ms`, "TimeoutError")),
    Math.min(timeout, LONGEST_TIMER),
  );
  let arrived: { head: Omit<Incoming, "body">; reader: BodyReader } | undefined;
  let cause: unknown;

  async function read(): Promise<void> {
    const request = { ...target(step, job.headers), method, body: sent, publicOnly: step.publicOnly, signal };
    const { body, ...head } = await client(request);
    head.headers = head.headers.map(([name, value]) => [
      name,
      name === "location" ? firstLocation(value, step) : value,
    ]);
    signal.throwIfAborted();
    arrived = { head, reader: visit.bodyReader(head.headers, { decoded: true, maxBytes }) };
    for await (const chunk of body ?? []) if (signal.aborted || !arrived.reader.feed(chunk)) break;
  }

  // A look-up cannot be aborted, and a given fetch may ignore its signal.
  await new Promise<void>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason), { once: true });
    read().then(resolve, reject);
  }).catch((caught: unknown) => (cause = caught));
  clearTimeout(deadline);
  // This closes the connection if the body was left unfinished.
  ending.abort();
  // The caller's own deadline is a cancellation, and no timeout of the site's.
  job.signal.throwIfAborted();
  try {
    if (cause !== undefined) classifyError(cause);
  } catch {
    throw cause;
  }
  if (arrived === undefined) {
    visit.fail(Date.now(), cause);
    return { cause };
  }
  const { head, reader } = arrived;
  const { body, error } = reader.finish(cause);
  reader[Symbol.dispose]();
  visit.respond(Date.now(), head.status, head.headers, method === "HEAD" ? null : body, { error });
  if (!follow) visit.cancel();
  return { response: page && { ...head, url: step.url, body, error: error ?? undefined }, cause };
}
