"""Visits a site that is a folder of files. A real crawler would fetch `step.url` instead."""

import sys
import time
from pathlib import Path

import crawlrules

ORIGIN = "https://example.com"
crawler = crawlrules.Crawler("Googlebot")

for page in [
    "/index.html",
    "/old.html",
    "/private/orders.html",
    "/draft.html",
    "/sold-out.html",
    "/gone.html",
]:
    visit = crawler.visit(ORIGIN + page)
    while (step := visit.next(time.time())).action != "done":
        if step.action == "wait":
            time.sleep(max(0, step.until - time.time()))
        elif (file := Path(sys.argv[1] + step.url.removeprefix(ORIGIN))).exists():
            visit.respond(time.time(), 200, body=file.read_bytes())
        else:
            visit.respond(time.time(), 404)
    assert visit.verdict
    print(f"{page:21} {visit.verdict.outcome:13} {visit.verdict.index:9} {visit.final_url}")
