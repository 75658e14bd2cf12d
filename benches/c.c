/* Times the C binding. Arguments: a folder of robots.txt files, and its workload. */
#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "crawlrules.h"

enum { MOST_FILES = 4096, MOST_URLS = 100, PASSES = 15 };

static struct file {
  crawlrules_str body, agent, urls[MOST_URLS];
  size_t url_count;
  char origin[48];
  crawlrules_robots *robots;
} files[MOST_FILES];
static size_t file_count, url_count;

#define SPAN(text) (text).data, (text).len
#define BYTES(text) (const uint8_t *)(text).data, (text).len
#define TEXT(literal) literal, sizeof literal - 1
#define OK(call) (crawlrules_##call == CRAWLRULES_OK ? (void)0 : abort())
#define EACH_FILE for (struct file *file = files; file < files + file_count; file++)
#define EACH_URL EACH_FILE for (crawlrules_str *url = file->urls; url < file->urls + file->url_count; url++)

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e9 + now.tv_nsec;
}

/* Sets `best` to the time for each of `count` operations in the quickest pass. */
#define TIME(best, count, ...)                            \
  best = INFINITY;                                        \
  for (int pass = 0; pass < PASSES; pass++) {             \
    double start = nanoseconds();                         \
    __VA_ARGS__;                                          \
    best = fmin(best, (nanoseconds() - start) / (count)); \
  }
#define ROW(name, count, ...)                \
  do {                                       \
    double best;                             \
    TIME(best, count, __VA_ARGS__)           \
    printf("%s\tns\t%f\t\t0\t0\n", name, best); \
  } while (0)

static crawlrules_str read_file(const char *folder, const char *name) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *in = fopen(path, "rb");
  if (!in || fseek(in, 0, SEEK_END)) abort();
  size_t size = ftell(in);
  char *data = calloc(size + 1, 1);
  rewind(in);
  crawlrules_str text = {data, fread(data, 1, size, in)};
  fclose(in);
  return text;
}

static crawlrules_str field(char *row) {
  char *text = strtok(row, "\t\n");
  return (crawlrules_str){text, text ? strlen(text) : 0};
}

static void read_workload(const char *corpus, const char *workload) {
  const char *last = "";
  for (crawlrules_str name = field((char *)read_file("", workload).data); name.data; name = field(NULL)) {
    if (strcmp(name.data, last)) {
      if (file_count == MOST_FILES) return;
      snprintf(files[file_count].origin, sizeof files->origin, "https://site%zu.example/", file_count);
      files[file_count++].body = read_file(corpus, last = name.data);
    }
    struct file *file = &files[file_count - 1];
    if (file->url_count == MOST_URLS) abort();
    file->agent = field(NULL);
    file->urls[file->url_count++] = field(NULL);
    url_count++;
  }
}

static crawlrules_robots *compile(struct file *file) {
  crawlrules_robots *robots;
  OK(robots_new(BYTES(file->body), SPAN(file->agent), CRAWLRULES_PROFILE_GOOGLE, 0, &robots));
  return robots;
}

static void visit(crawlrules_crawler *crawler, struct file *file) {
  crawlrules_visit *visit;
  crawlrules_step step;
  OK(visit_new(crawler, file->origin, strlen(file->origin), INFINITY, 0, &visit));
  while (OK(visit_next(visit, 0, &step)), step.action == CRAWLRULES_ACTION_FETCH) {
    crawlrules_response page = {.status = 200}, rules = {200, NULL, 0, true, BYTES(file->body), NULL};
    OK(visit_respond(visit, 0, step.kind == CRAWLRULES_FETCH_KIND_ROBOTS ? &rules : &page));
  }
  crawlrules_visit_free(visit);
}

static void time_pages(const char *corpus, const char *kind) {
  static crawlrules_str bodies[MOST_FILES];
  char folder[2048], name[64];
  size_t count = 0;
  snprintf(folder, sizeof folder, "%s/../pages/%s", corpus, kind);
  DIR *listing = opendir(folder);
  for (struct dirent *entry; count < MOST_FILES && (entry = readdir(listing));)
    if (entry->d_name[0] != '.') bodies[count++] = read_file(folder, entry->d_name);
  closedir(listing);
  crawlrules_header html = {{TEXT("Content-Type")}, {TEXT("text/html")}};
  crawlrules_page *page;
  snprintf(name, sizeof name, "judging real %s pages", kind);
  ROW(name, count, for (size_t at = 0; at < count; at++) {
    crawlrules_response response = {200, &html, 1, true, BYTES(bodies[at]), NULL};
    OK(page_new(0, TEXT("https://example.com/a"), TEXT("Googlebot"), &response, &page));
    crawlrules_page_free(page);
  });
}

static void time_state(void) {
  crawlrules_crawler *crawler, *loaded;
  crawlrules_buffer saved;
  OK(crawler_new(TEXT("Googlebot"), 0, 0, &crawler));
  ROW("a visit to a known origin", file_count, EACH_FILE visit(crawler, file));
  ROW("`Crawler.save`, all origins", 1, OK(crawler_save(crawler, &saved)), crawlrules_buffer_free(&saved));
  OK(crawler_save(crawler, &saved));
  ROW("`Crawler.load`, all origins", 1, OK(crawler_load(saved.data, saved.len, &loaded)), crawlrules_crawler_free(loaded));
  ROW("`save_origin`", file_count, EACH_FILE {
    OK(crawler_save_origin(crawler, file->origin, strlen(file->origin), &saved));
    crawlrules_buffer_free(&saved);
  });

  crawlrules_cache *cache;
  crawlrules_chain *chain;
  crawlrules_verdict verdict, verdicts[2];
  OK(cache_new(TEXT("Googlebot"), 0, &cache));
  ROW("`RobotsCache.respond`", file_count,
      EACH_FILE OK(cache_respond(cache, 0, &(crawlrules_response){200, NULL, 0, true, BYTES(file->body), NULL})));
  ROW("`RobotsCache.check`", file_count, EACH_FILE OK(cache_check(cache, 0, SPAN(file->urls[0]), &verdict)));
  ROW("a `RedirectChain` of one hop", file_count, EACH_FILE {
    OK(chain_new(file->origin, strlen(file->origin), CRAWLRULES_FETCH_KIND_PAGE, 0, &chain));
    OK(chain_follow(chain, 301, TEXT("/b"), &verdict));
    crawlrules_chain_free(chain);
  });

  crawlrules_history *history = NULL;
  crawlrules_url_status status;
  OK(classify(200, &verdicts[0])), OK(classify(503, &verdicts[1]));
  ROW("`History.record`", 10000, {
    crawlrules_history_free(history);
    OK(history_new(false, &history));
    for (int at = 0; at < 10000; at++) OK(history_record(history, at, &verdicts[at % 2], NULL, 0));
  });
  ROW("`History.status`, 10,000 verdicts", 1, OK(history_status(history, (crawlrules_time){0}, &status)));
}

static void time_reports(void) {
  crawlrules_explanation answer;
  crawlrules_lint *lint;
  crawlrules_diff *diff;
  ROW("`explain`", file_count, EACH_FILE {
    OK(robots_explain(file->robots, SPAN(file->urls[0]), &answer));
    crawlrules_buffer_free(&answer.rule);
  });
  ROW("`lint`", file_count, EACH_FILE OK(lint_new(BYTES(file->body), &lint)), crawlrules_lint_free(lint));
  ROW("`diff`, 100 URLs", file_count - 1, EACH_FILE if (file > files) {
    OK(diff_new(BYTES(file[-1].body), BYTES(file->body), file->urls, file->url_count, &(crawlrules_str){TEXT("Googlebot")}, 1, 0, &diff));
    crawlrules_diff_free(diff);
  });
}

int main(int count, char **arguments) {
  if (count != 3) return 2;
  read_workload(arguments[1], arguments[2]);
  bool allowed;
  ROW("first answer", file_count, EACH_FILE {
    crawlrules_robots *robots = compile(file);
    OK(robots_allowed(robots, SPAN(file->urls[0]), &allowed));
    crawlrules_robots_free(robots);
  });
  EACH_FILE file->robots = compile(file);
  ROW("each check", url_count, EACH_URL OK(robots_allowed(file->robots, SPAN(*url), &allowed)));

  crawlrules_verdict verdict;
  double classified, empty;
  TIME(classified, 900000, for (int round = 0; round < 1000; round++) for (int status = 100; status < 1000; status++) OK(classify(status, &verdict)))
  TIME(empty, 900000, for (int at = 0; at < 900000; at++) crawlrules_user_agent())
  printf("`classify`\tns\t%f\t3 empty native calls\t%f\t1\n", classified, 3 * empty);
  crawlrules_error error = {0, 0, {TEXT("ENOTFOUND")}};
  ROW("`classify_error`, a name", file_count, EACH_FILE OK(classify_error(&error, &verdict)));

  time_pages(arguments[1], "content");
  time_pages(arguments[1], "error");
  time_reports();
  time_state();
  return 0;
}
