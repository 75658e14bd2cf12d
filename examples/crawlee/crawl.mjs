// A Crawlee crawler that obeys robots.txt, also while that file is unreachable.
//
//   npm install @crawlee/cheerio    # beside crawlrules
//   node crawl.mjs URL...
//
// It prints one JSON line for every URL that it takes up, whose `result` is "fetched", "blocked", "postponed",
// "skipped" or "failed". Run it again on the postponed URLs once their `retryAt` has passed.

import { CheerioCrawler, Configuration, log, LogLevel } from "@crawlee/cheerio";
import { politeFetch, VisitError } from "crawlrules";

import { politeHttpClient } from "./polite-http-client.mjs";

// EX_TEMPFAIL of sysexits.h.
const TRY_AGAIN_LATER = 75;

// The JSON lines say all that the log would.
log.setLevel(LogLevel.OFF);
const print = (line) => console.log(JSON.stringify(line));

const fetch = politeFetch({ headers: { "user-agent": "ExampleBot/1.0" }, maxWait: 10_000 });

const crawler = new CheerioCrawler(
  {
    httpClient: politeHttpClient(fetch),
    maxConcurrency: 4,
    // One navigation covers robots.txt, the wait for pace and each hop.
    navigationTimeoutSecs: 120,
    // The session pool answers a 403 or 429 by trying again under another identity.
    useSessionPool: false,
    persistCookiesPerSession: false,

    async requestHandler({ request, response, $, enqueueLinks }) {
      const { url, loadedUrl } = request;
      print({ url, result: "fetched", loadedUrl, status: response.statusCode, title: $?.("title").text() });
      await enqueueLinks();
    },

    errorHandler({ request }, error) {
      // Trying again at once would get the same answer.
      if (error instanceof VisitError && error.code !== "ERR_NETWORK") request.noRetry = true;
    },

    failedRequestHandler({ request: { url } }, error) {
      const retryAt = error instanceof VisitError ? error.visit.retryAt : null;
      if (retryAt === null) {
        print({ url, result: error.code === "ERR_BLOCKED" ? "blocked" : "failed", reason: error.message });
      } else {
        print({ url, result: "postponed", retryAt: new Date(retryAt), reason: error.message });
        process.exitCode = TRY_AGAIN_LATER;
      }
    },

    onSkippedRequest: ({ url, reason }) => print({ url, result: "skipped", reason }),
  },
  new Configuration({ persistStorage: false }),
);

await crawler.run(process.argv.slice(2));
