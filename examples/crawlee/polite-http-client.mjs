// Crawlee's `httpClient` on a polite fetch, so that robots.txt and pace govern every request and every hop.

import { Readable } from "node:stream";

/** @param {import("crawlrules").PoliteFetch} fetch */
export function politeHttpClient(fetch) {
  async function send(request) {
    if (request.proxyUrl) throw new Error("set the proxy on the fetch that politeFetch is given");
    const { url, method, body, signal, headers = {} } = request;
    const given = Object.entries(headers).filter(([, value]) => value !== undefined);
    const response = await fetch(url, { method, body, signal, headers: given });
    return {
      request,
      url: response.url,
      redirectUrls: response.visit.hops.map((hop) => new URL(hop.target)),
      statusCode: response.status,
      statusMessage: response.statusText,
      headers: { ...Object.fromEntries(response.headers), "set-cookie": response.headers.getSetCookie() },
      trailers: {},
      complete: true,
      body: Buffer.from(await response.arrayBuffer()),
    };
  }

  return {
    // The crawler's own requests.
    async stream(request) {
      const { body, ...response } = await send(request);
      return { ...response, stream: Readable.from([body], { objectMode: false }) };
    },
    // A request handler's `sendRequest`.
    async sendRequest(request) {
      const { body, ...response } = await send(request);
      if (request.responseType === "buffer") return { ...response, body };
      const text = body.toString(request.encoding);
      return { ...response, body: request.responseType === "json" ? JSON.parse(text) : text };
    },
  };
}
