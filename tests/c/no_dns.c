/* A resolver for LD_PRELOAD that knows no name, so that no test can make a real look-up. */
#include <netdb.h>
#include <stdio.h>

int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **found) {
  (void)service, (void)hints, (void)found;
  fprintf(stderr, "no_dns: %s\n", name);
  return EAI_NONAME;
}
