const { Crawler, VERSION } = require("crawlrules");

console.log(VERSION);
const crawler = new Crawler("Googlebot");
for (const path of ["/cart", "/busy"]) {
  const visit = crawler.visit(`https://example.com${path}`);
  for (let step = visit.next(0); step.action === "fetch"; step = visit.next(0)) {
    visit.respond(0, step.kind === "robots" ? 200 : 503, {}, "User-agent: *\nDisallow: /cart");
  }
  console.log(visit.verdict.outcome);
}
