/* Bad values, calls out of order and damaged data. test_c_misuse.py writes the NULL cases from the header. */
#include <math.h>

#include "refusal.h"

static const crawlrules_error TIMEOUT = {.name = {TEXT("timeout")}};
static handles live;

static void bad_enums_and_flags(void) {
  const uint32_t values[] = {99, 0x80000000u, UINT32_MAX};
  for (size_t index = 0; index < sizeof values / sizeof *values; index++) {
    uint32_t bad = values[index];
    REFUSED(ENUM, crawlrules_robots_new(BYTES(RULES), TEXT(AGENT), bad, 0, OUT));
    REFUSED(ENUM, crawlrules_robots_new(BYTES(RULES), TEXT(AGENT), 0, bad, OUT));
    REFUSED(ENUM, crawlrules_crawler_new(TEXT(AGENT), bad, 0, OUT));
    REFUSED(ENUM, crawlrules_cache_new(TEXT(AGENT), bad, OUT));
    REFUSED(ENUM, crawlrules_visit_new(live.crawler, TEXT(URL), 0, bad, OUT));
    REFUSED(ENUM, crawlrules_chain_new(TEXT(URL), bad, 0, OUT));
    REFUSED(ENUM, crawlrules_chain_new(TEXT(URL), CRAWLRULES_FETCH_KIND_PAGE, bad, OUT));
    REFUSED(ENUM, crawlrules_diff_new(BYTES(""), BYTES(""), NULL, 0, NULL, 0, bad, OUT));
    REFUSED(ENUM, crawlrules_classify_error(&(crawlrules_error){.domain = bad, .code = 7}, OUT));
    REFUSED(ENUM, crawlrules_history_record(live.history, NOW, &(crawlrules_verdict){.rule = bad}, NULL, 0));
    REFUSED(ENUM, crawlrules_cache_record_page(live.cache, NOW, &(crawlrules_verdict){.rule = bad}));
    CHECK(!crawlrules_name(bad, 1).data && !crawlrules_name(CRAWLRULES_ENUM_OUTCOME, bad).data);
    CHECK(!crawlrules_meaning(bad, bad).data && !crawlrules_label(bad).data);
    CHECK(strlen(crawlrules_result_message(bad)) > 0);
  }
  REFUSED(ENUM, crawlrules_chain_new(TEXT(URL), 0, 0, OUT));
  CHECK(!crawlrules_name(0, 0).data);
}

static void a_response_that_was_not_zeroed(void) {
  crawlrules_response response = {.status = 404, .reserved = {0, 0, 0, 1}};
  REFUSED(ARGUMENT, crawlrules_visit_respond(live.visit, NOW, &response));
}

static void bad_times(void) {
  const double times[] = {NAN, INFINITY, -INFINITY};
  crawlrules_verdict verdict;
  OK(crawlrules_classify(200, &verdict));
  for (size_t index = 0; index < sizeof times / sizeof *times; index++) {
    double bad = times[index];
    REFUSED(TIME, crawlrules_visit_next(live.visit, bad, OUT));
    REFUSED(TIME, crawlrules_visit_respond(live.visit, bad, &RULES_RESPONSE));
    REFUSED(TIME, crawlrules_visit_fail(live.visit, bad, &TIMEOUT));
    REFUSED(TIME, crawlrules_crawler_phase(live.crawler, bad, TEXT(URL), OUT));
    REFUSED(TIME, crawlrules_cache_get_info(live.cache, bad, OUT));
    REFUSED(TIME, crawlrules_cache_respond(live.cache, bad, &RULES_RESPONSE));
    REFUSED(TIME, crawlrules_cache_fail(live.cache, bad, &TIMEOUT));
    REFUSED(TIME, crawlrules_cache_record_page(live.cache, bad, &verdict));
    REFUSED(TIME, crawlrules_cache_check(live.cache, bad, TEXT(URL), OUT));
    REFUSED(TIME, crawlrules_cache_robots(live.cache, bad, OUT));
    REFUSED(TIME, crawlrules_history_record(live.history, bad, &verdict, NULL, 0));
    REFUSED(TIME, crawlrules_history_status(live.history, (crawlrules_time){true, bad}, OUT));
    REFUSED(TIME, crawlrules_page_new(bad, TEXT(URL), TEXT(AGENT), &RULES_RESPONSE, OUT));
  }
  REFUSED(ARGUMENT, crawlrules_visit_new(live.crawler, TEXT(URL), NAN, 0, OUT));
  REFUSED(ARGUMENT, crawlrules_visit_new(live.crawler, TEXT(URL), -1, 0, OUT));
}

static void bad_values(void) {
  static char long_url[16 * 1024 + 1];
  memset(long_url, '/', sizeof long_url);
  REFUSED(URL_TOO_LONG, crawlrules_robots_allowed(live.robots, long_url, sizeof long_url, OUT));
  REFUSED(NO_SCHEME, crawlrules_robots_allowed(live.robots, TEXT("example.com/page"), OUT));
  REFUSED(URL, crawlrules_visit_new(live.crawler, TEXT("http://[broken/"), 0, 0, OUT));
  REFUSED(NO_STATUS, crawlrules_classify(0, OUT));
  REFUSED(STATUS, crawlrules_classify(99, OUT));
  REFUSED(STATUS, crawlrules_classify(INT32_MIN, OUT));
  REFUSED(STATUS, crawlrules_visit_respond(live.visit, NOW, &(crawlrules_response){.status = 1000}));
  REFUSED(NOT_UTF8, crawlrules_crawler_new(TEXT("\xed\xa0\x80"), 0, 0, OUT));
  REFUSED(ARGUMENT, crawlrules_crawler_new(TEXT(""), 0, 0, OUT));
  REFUSED(ARGUMENT, crawlrules_is_public_address(TEXT("example.com"), OUT));
  REFUSED(ARGUMENT, crawlrules_lint_new((const uint8_t *)RULES, SIZE_MAX, OUT));
  REFUSED(UNKNOWN_ERROR, crawlrules_visit_fail(live.visit, NOW, &(crawlrules_error){.name = {TEXT("oops")}}));
  REFUSED(NOT_THE_SITE,
          crawlrules_visit_fail(live.visit, NOW, &(crawlrules_error){.name = {TEXT("EMFILE")}}));
  REFUSED(MISSING_BODY, crawlrules_cache_respond(live.cache, NOW, &(crawlrules_response){.status = 200}));
  REFUSED(INDEX, crawlrules_visit_hop(live.visit, 0, OUT));
  REFUSED(INDEX, crawlrules_chain_hop(live.chain, 1, OUT));
  REFUSED(INDEX, crawlrules_lint_get(live.lint, SIZE_MAX, OUT));
  REFUSED(INDEX, crawlrules_diff_get(live.diff, 1, OUT));
}

static void null_inside_a_struct(void) {
  const crawlrules_header no_name = {{NULL, 1}, {TEXT("x")}}, no_value = {{TEXT("x")}, {NULL, 1}};
  const crawlrules_error nameless = {0};
  const crawlrules_response responses[] = {
      {.status = 200, .header_count = 1},
      {.status = 200, .headers = &no_name, .header_count = 1},
      {.status = 200, .headers = &no_value, .header_count = 1},
      {.status = 200, .body_len = 1},
      {.status = 200, .error = &nameless},
  };
  for (size_t index = 0; index < sizeof responses / sizeof *responses; index++) {
    REFUSED(NULL, crawlrules_visit_respond(live.visit, NOW, &responses[index]));
  }
  REFUSED(NULL, crawlrules_diff_new(BYTES(""), BYTES(""), &no_name.name, 1, &no_name.value, 1, 0, OUT));
}

/* Every refusal above must have left these as they were. */
static void the_handles_still_work(void) {
  crawlrules_cache_info cache;
  OK(crawlrules_cache_get_info(live.cache, NOW, &cache));
  CHECK(cache.phase == CRAWLRULES_PHASE_CURRENT && !cache.outage_since.is_set);
  OK(crawlrules_visit_respond(live.visit, NOW, &(crawlrules_response){.status = 404}));
  CHECK(visit_info(live.visit).details.verdict.outcome == CRAWLRULES_OUTCOME_CLIENT_ERROR);
}

static void refuses_reports(crawlrules_visit *visit) {
  REFUSED(OUT_OF_ORDER, crawlrules_visit_respond(visit, NOW, &RULES_RESPONSE));
  REFUSED(OUT_OF_ORDER, crawlrules_visit_fail(visit, NOW, &TIMEOUT));
}

static void calls_out_of_order(void) {
  crawlrules_visit *visit = new_visit(live.crawler, "https://example.org/");
  refuses_reports(visit);
  next_step(visit);
  OK(crawlrules_visit_respond(visit, NOW, &RULES_RESPONSE));
  refuses_reports(visit);
  next_step(visit);
  OK(crawlrules_visit_cancel(visit));
  OK(crawlrules_visit_cancel(visit));
  refuses_reports(visit);
  CHECK(next_step(visit).action == CRAWLRULES_ACTION_DONE && visit_info(visit).details.verdict.outcome == 0);
  crawlrules_visit_free(visit);
  refuses_reports(live.visit);
}

static crawlrules_result load_origin(const uint8_t *data, size_t length, void *unused) {
  (void)unused;
  return crawlrules_crawler_load_origin(live.crawler, data, length);
}

/* Each cut is copied to a block of its own size, where a read past the end would be the sanitizer's to see.
 */
#define REFUSES_DAMAGE(save, load)                                \
  do {                                                            \
    crawlrules_buffer saved;                                      \
    OK(save);                                                     \
    for (size_t at = 0; at < saved.len; at++) {                   \
      uint8_t *cut = memcpy(malloc(at ? at : 1), saved.data, at); \
      REFUSED(SAVED_DATA, load(cut, at, OUT));                    \
      free(cut);                                                  \
      saved.data[at] ^= 1;                                        \
      REFUSED(SAVED_DATA, load(saved.data, saved.len, OUT));      \
      saved.data[at] ^= 1;                                        \
    }                                                             \
    crawlrules_buffer_free(&saved);                               \
  } while (0)

static void damaged_saved_data(void) {
  REFUSES_DAMAGE(crawlrules_robots_save(live.robots, &saved), crawlrules_robots_load);
  REFUSES_DAMAGE(crawlrules_crawler_save(live.crawler, &saved), crawlrules_crawler_load);
  REFUSES_DAMAGE(crawlrules_crawler_save_origin(live.crawler, TEXT(URL), &saved), load_origin);
  REFUSES_DAMAGE(crawlrules_visit_save(live.visit, &saved), crawlrules_visit_load);
  REFUSES_DAMAGE(crawlrules_chain_save(live.chain, &saved), crawlrules_chain_load);
  REFUSES_DAMAGE(crawlrules_cache_save(live.cache, &saved), crawlrules_cache_load);
  REFUSES_DAMAGE(crawlrules_history_save(live.history, &saved), crawlrules_history_load);

  crawlrules_buffer robots;
  OK(crawlrules_robots_save(live.robots, &robots));
  REFUSED(SAVED_DATA, crawlrules_crawler_load(robots.data, robots.len, OUT));
  crawlrules_buffer_free(&robots);
  CHECK(!robots.data && !robots.len);
  crawlrules_buffer_free(&robots);
}

static void visits_outlive_their_crawler_and_one_another(void) {
  crawlrules_crawler *crawler;
  OK(crawlrules_crawler_new(TEXT(AGENT), 0, 0, &crawler));
  crawlrules_visit *cancelled = new_visit(crawler, URL), *freed = new_visit(crawler, URL);
  crawlrules_visit *last = new_visit(crawler, PRIVATE_URL);
  crawlrules_crawler_free(crawler);
  CHECK(next_step(cancelled).kind == CRAWLRULES_FETCH_KIND_ROBOTS);
  OK(crawlrules_visit_cancel(cancelled));
  CHECK(next_step(freed).kind == CRAWLRULES_FETCH_KIND_ROBOTS);
  crawlrules_visit_free(cancelled);
  CHECK(next_step(last).reason == CRAWLRULES_WAIT_REASON_ROBOTS_PENDING);
  crawlrules_visit_free(freed);
  CHECK(next_step(last).kind == CRAWLRULES_FETCH_KIND_ROBOTS);
  OK(crawlrules_visit_respond(last, NOW, &RULES_RESPONSE));
  CHECK(next_step(last).action == CRAWLRULES_ACTION_DONE);
  CHECK(visit_info(last).details.verdict.outcome == CRAWLRULES_OUTCOME_BLOCKED);
  crawlrules_visit_free(last);
}

int main(void) {
  live = open_handles();
  bad_enums_and_flags();
  a_response_that_was_not_zeroed();
  bad_times();
  bad_values();
  null_inside_a_struct();
  the_handles_still_work();
  calls_out_of_order();
  damaged_saved_data();
  visits_outlive_their_crawler_and_one_another();
  close_handles(live);
  close_handles((handles){0});
  crawlrules_buffer_free(NULL);
}
