// Visits a URL that robots.txt disallows, and prints the version and the outcome.
#include <crawlrules.hpp>
#include <iostream>

int main() {
  auto visit = crawlrules::Crawler("Googlebot").visit("https://example.com/private/page");
  visit.next(0);
  visit.respond(0, {200, {}, "User-agent: *\nDisallow: /private/\n"});
  visit.next(0);
  std::cout << CRAWLRULES_VERSION " "
            << crawlrules::name(CRAWLRULES_ENUM_OUTCOME, visit.verdict().value().outcome) << '\n';
}
