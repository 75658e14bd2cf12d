/* Answers a workload through the C binding: reads "file, agent, URL" rows, and prints 1 or 0 for each. */
#include <stdio.h>
#include <string.h>

#include "crawlrules.h"

static uint8_t body[1 << 20];

int main(void) {
  static char file[256], last_file[256], agent[64], url[4096];
  crawlrules_robots *robots = NULL;
  while (scanf("%255s %63s %4095s%*[^\n]", file, agent, url) == 3) {
    if (strcmp(file, last_file)) {
      FILE *in = fopen(strcpy(last_file, file), "rb");
      size_t length = fread(body, 1, sizeof body, in);
      fclose(in);
      crawlrules_robots_free(robots);
      if (crawlrules_robots_new(body, length, agent, strlen(agent), CRAWLRULES_PROFILE_GOOGLE, 0, &robots))
        return 1;
    }
    bool allowed;
    if (crawlrules_robots_allowed(robots, url, strlen(url), &allowed)) return 1;
    putchar(allowed ? '1' : '0');
  }
  crawlrules_robots_free(robots);
  return 0;
}
