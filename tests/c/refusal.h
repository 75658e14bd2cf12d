/* Checks that a call is refused for the right cause, and writes nothing. */
#ifndef REFUSAL_H
#define REFUSAL_H

#include "handles.h"

/* Room for any call's output. */
static _Alignas(max_align_t) unsigned char output[512];
#define OUT ((void *)output)
#define FILLER 0xA5

static inline bool output_is_untouched(void) {
  return output[0] == FILLER && memcmp(output, output + 1, sizeof output - 1) == 0;
}

#define REFUSED(cause, call)                   \
  do {                                         \
    memset(output, FILLER, sizeof output);     \
    CHECK((call) == CRAWLRULES_ERROR_##cause); \
    CHECK(output_is_untouched());              \
  } while (0)

#endif
