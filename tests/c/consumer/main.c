/* Visits a URL that robots.txt disallows, and prints the version and the outcome. */
#include <crawlrules.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  const char *rules = "User-agent: *\nDisallow: /private/\n", *url = "https://example.com/private/page";
  crawlrules_response response = {.status = 200, .body = (const uint8_t *)rules, .body_len = strlen(rules)};
  crawlrules_crawler *crawler;
  crawlrules_visit *visit;
  crawlrules_step step;
  crawlrules_visit_info info;
  if (crawlrules_crawler_new("Googlebot", 9, 0, 0, &crawler) ||
      crawlrules_visit_new(crawler, url, strlen(url), 0, 0, &visit) ||
      crawlrules_visit_next(visit, 0, &step) || crawlrules_visit_respond(visit, 0, &response) ||
      crawlrules_visit_next(visit, 0, &step) || crawlrules_visit_get_info(visit, &info)) {
    return 1;
  }
  crawlrules_str outcome = crawlrules_name(CRAWLRULES_ENUM_OUTCOME, info.details.verdict.outcome);
  printf("%s %.*s\n", CRAWLRULES_VERSION, (int)outcome.len, outcome.data);
  crawlrules_visit_free(visit);
  crawlrules_crawler_free(crawler);
}
