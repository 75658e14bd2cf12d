/* Visits a site that is a folder of files. A real crawler would fetch step.url instead. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "crawlrules.h"

#define ORIGIN "https://example.com"
#define SHOW(text) (int)(text).len, (text).data

static void check(crawlrules_result result) {
  if (result == CRAWLRULES_OK) return;
  fprintf(stderr, "%s\n", crawlrules_result_message(result));
  exit(1);
}

static void fetch(crawlrules_visit *visit, crawlrules_str url, const char *folder) {
  static uint8_t body[1 << 16];
  char path[4096];
  snprintf(path, sizeof path, "%s%.*s", folder, (int)(url.len - strlen(ORIGIN)), url.data + strlen(ORIGIN));
  crawlrules_response response = {.status = 404};
  FILE *file = fopen(path, "rb");
  if (file) {
    size_t length = fread(body, 1, sizeof body, file);
    response = (crawlrules_response){.status = 200, .body_was_read = true, .body = body, .body_len = length};
    fclose(file);
  }
  check(crawlrules_visit_respond(visit, time(NULL), &response));
}

int main(int count, char **arguments) {
  const char *urls[] = {ORIGIN "/index.html", ORIGIN "/old.html",      ORIGIN "/private/orders.html",
                        ORIGIN "/draft.html", ORIGIN "/sold-out.html", ORIGIN "/gone.html"};
  crawlrules_crawler *crawler;
  check(crawlrules_crawler_new("Googlebot", 9, CRAWLRULES_PROFILE_AUTO, 0, &crawler));
  for (size_t i = 0; i < sizeof urls / sizeof *urls; i++) {
    crawlrules_visit *visit;
    crawlrules_step step;
    check(crawlrules_visit_new(crawler, urls[i], strlen(urls[i]), CRAWLRULES_DEFAULT_MAX_WAIT, 0, &visit));
    do {
      check(crawlrules_visit_next(visit, time(NULL), &step));
      if (step.action == CRAWLRULES_ACTION_WAIT) sleep(1);
      if (step.action == CRAWLRULES_ACTION_FETCH) fetch(visit, step.url, count > 1 ? arguments[1] : ".");
    } while (step.action != CRAWLRULES_ACTION_DONE);

    crawlrules_visit_info info;
    check(crawlrules_visit_get_info(visit, &info));
    crawlrules_str outcome = crawlrules_name(CRAWLRULES_ENUM_OUTCOME, info.details.verdict.outcome);
    crawlrules_str index = crawlrules_name(CRAWLRULES_ENUM_INDEX_EFFECT, info.details.verdict.index);
    printf("%-21s %-13.*s %-9.*s %.*s\n", urls[i] + strlen(ORIGIN), SHOW(outcome), SHOW(index), SHOW(info.final_url));
    crawlrules_visit_free(visit);
  }
  crawlrules_crawler_free(crawler);
  return 0;
}
