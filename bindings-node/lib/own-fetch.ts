/** A user's own fetch as a runner. */

import type { Batch } from "./batch.js";
import type { Client } from "./client.js";
import { exchange, LONGEST_TIMER } from "./exchange.js";
import { addAll, type Job, type Result, type Runner } from "./runner.js";
import type { KeptResponse } from "./signatures.js";
import type { Visit } from "./visit.js";

type Fetched = { response?: KeptResponse; cause?: unknown } | { thrown: unknown };

/** @internal */
export class OwnFetch implements Runner {
  readonly #client: Client;
  readonly #timeout: number;

  constructor(client: Client, timeout: number) {
    [this.#client, this.#timeout] = [client, timeout];
  }

  async run(job: Job): Promise<Result[]> {
    const batch = job.crawler.batch(job.batch);
    const lent = new Set<Visit>();
    try {
      return await this.#drive(batch, job, lent);
    } finally {
      for (const visit of lent) visit.cancel();
      batch[Symbol.dispose]();
    }
  }

  async #drive(batch: Batch, job: Job, lent: Set<Visit>): Promise<Result[]> {
    const results = addAll(job.urls, (id, url) => batch.add(id, url));
    const last = new Map<number, Fetched>();
    const returned: [number, Visit, Fetched][] = [];
    let wake: (() => void) | undefined;
    job.signal.addEventListener("abort", () => wake?.(), { once: true });
    for (let turn; (job.signal.throwIfAborted(), (turn = batch.next(Date.now()))).action !== "done";) {
      if (turn.action === "wait") {
        const pause = Math.min((turn.until ?? Infinity) - Date.now(), LONGEST_TIMER);
        let timer;
        await new Promise<void>((resolve) => (timer = setTimeout((wake = resolve), pause)));
        clearTimeout(timer);
        for (const [id, visit, fetched] of returned.splice(0)) {
          if ("thrown" in fetched) visit.cancel();
          last.set(id, fetched);
          lent.delete(visit);
          batch.resume(id, visit);
        }
      } else if (turn.action === "fetch") {
        const { id, visit } = turn;
        lent.add(visit);
        exchange(this.#client, visit, job, this.#timeout)
          .catch((thrown: unknown) => ({ thrown }))
          .then((fetched) => (returned.push([id, visit, fetched]), wake?.()));
      } else {
        results[turn.id] = finished(turn.visit, last.get(turn.id) ?? {}, job);
        last.delete(turn.id);
      }
    }
    return results as Result[];
  }

  [Symbol.dispose](): void {}
}

function finished(visit: Visit, fetched: Fetched, { page }: Job): Result {
  if ("thrown" in fetched) return fetched;
  const isLast = fetched.response?.url === visit.finalUrl || !page?.follow;
  return { visit, response: isLast ? fetched.response : undefined, cause: fetched.cause };
}
