/* Creates and drops a handle of every kind, and every kind of buffer, as many times as the argument says.
 * Prints how far the heap grew, which also shows memory that is hoarded and so is no leak to a sanitizer. */
#include <malloc.h>

#include "handles.h"

static void cycle(void) {
  handles made = open_handles();
  crawlrules_explanation explanation;
  crawlrules_url_status status;
  crawlrules_buffer saved;
  crawlrules_robots *loaded, *in_force;
  OK(crawlrules_robots_explain(made.robots, TEXT(PRIVATE_URL), &explanation));
  OK(crawlrules_history_status(made.history, (crawlrules_time){0}, &status));
  OK(crawlrules_robots_save(made.robots, &saved));
  OK(crawlrules_robots_load(saved.data, saved.len, &loaded));
  OK(crawlrules_cache_robots(made.cache, NOW, &in_force));
  CHECK(explanation.rule.data && status.target.data && in_force);
  crawlrules_buffer_free(&explanation.rule);
  crawlrules_buffer_free(&status.target);
  crawlrules_buffer_free(&saved);
  crawlrules_robots_free(loaded);
  crawlrules_robots_free(in_force);
  close_handles(made);
}

static long heap_in_use(void) {
  struct mallinfo2 heap = mallinfo2();
  return (long)(heap.uordblks + heap.hblkhd);
}

int main(int count, char **words) {
  CHECK(count == 2);
  cycle();
  long before = heap_in_use();
  for (long left = atol(words[1]); left > 0; left--) cycle();
  printf("%ld\n", heap_in_use() - before);
}
