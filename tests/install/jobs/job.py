from importlib import metadata, resources

import crawlrules
from crawlrules import inspect  # noqa: F401 (it needs the declared HTTP client)

assert resources.files(crawlrules).joinpath("py.typed").is_file()
assert metadata.version("crawlrules") == crawlrules.VERSION
print(crawlrules.VERSION)
crawler = crawlrules.Crawler("Googlebot")
for path in ("/cart", "/busy"):
    visit = crawler.visit(f"https://example.com{path}")
    while (step := visit.next(0)).action == "fetch":
        visit.respond(0, 200 if step.kind == "robots" else 503, body="User-agent: *\nDisallow: /cart")
    print(visit.verdict.outcome)
