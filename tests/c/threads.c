/* Threads that share a robots and a crawler, as they may, and a history, as they should not. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "handles.h"

enum { THREADS = 8, ORIGINS = 500 };

static handles shared;
static atomic_int robots_fetches[ORIGINS];

static void visit_origin(int origin, bool is_private) {
  char url[64];
  snprintf(url, sizeof url, "https://%d.example.com/%s/page", origin, is_private ? "private" : "public");
  crawlrules_visit *visit = new_visit(shared.crawler, url);
  for (crawlrules_step step; (step = next_step(visit)).action != CRAWLRULES_ACTION_DONE; sched_yield()) {
    if (step.kind == CRAWLRULES_FETCH_KIND_ROBOTS) {
      robots_fetches[origin]++;
      sched_yield();
      OK(crawlrules_visit_respond(visit, NOW, &RULES_RESPONSE));
    } else if (step.kind == CRAWLRULES_FETCH_KIND_PAGE) {
      OK(crawlrules_visit_respond(visit, NOW, &(crawlrules_response){.status = 200}));
    }
  }
  uint32_t expected = is_private ? CRAWLRULES_OUTCOME_BLOCKED : CRAWLRULES_OUTCOME_OK;
  CHECK(visit_info(visit).details.verdict.outcome == expected);
  crawlrules_visit_free(visit);

  bool allowed;
  OK(crawlrules_robots_allowed(shared.robots, url, strlen(url), &allowed));
  CHECK(allowed == !is_private);
}

static void *work(void *unused) {
  crawlrules_verdict verdict;
  OK(crawlrules_classify(200, &verdict));
  for (int origin = 0; origin < ORIGINS; origin++) {
    visit_origin(origin, origin % 2);
    crawlrules_result result = crawlrules_history_record(shared.history, NOW + origin, &verdict, NULL, 0);
    CHECK(result == CRAWLRULES_OK || result == CRAWLRULES_ERROR_BUSY);
  }
  return unused;
}

int main(void) {
  pthread_t threads[THREADS];
  shared = open_handles();
  for (int index = 0; index < THREADS; index++) CHECK(pthread_create(&threads[index], NULL, work, NULL) == 0);
  for (int index = 0; index < THREADS; index++) CHECK(pthread_join(threads[index], NULL) == 0);
  for (int origin = 0; origin < ORIGINS; origin++) CHECK(robots_fetches[origin] == 1);
  close_handles(shared);
}
