// The command line of a small, polite crawler.
#include <curl/curl.h>

#include <cstdlib>
#include <iostream>

#include "crawl.hpp"

namespace {

constexpr const char *USAGE = R"(usage: crawl [OPTION]... URL...
Visits each URL as robots.txt and the host's pace permit, and prints a row of tab-separated values for it.

  --links N               also visit up to N linked pages of the same origins (default 0)
  --agent NAME            whose rules to follow, such as Googlebot (default: the User-Agent)
  --user-agent TEXT       the User-Agent to send (default: that of crawlrules)
  --header 'NAME: VALUE'  send this too, but never on a hop to another origin
  --parallel N            requests under way at once (default 2)
  --retries N             further tries after a 429, a 5xx or a network failure (default 2)
  --timeout SECONDS       for each whole request (default 30)
  --max-wait SECONDS      rather than wait longer for a host, say when to come back (default 60)
  --private               the URLs are on a private network, so their hops may be too
  --resolve HOST:PORT:IP  use this address for the name
  --cacert FILE           trust these certificates
)";

constexpr long LARGEST_NUMBER = 1'000'000;

double number(const std::string &option, const std::string &text, double least) {
  char *end;
  double value = std::strtod(text.c_str(), &end);
  if (!text.empty() && !*end && value >= least && value <= LARGEST_NUMBER) return value;
  throw std::runtime_error(option + " cannot be " + text);
}

Options parse(const std::vector<std::string> &words) {
  Options options;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string &word = words[index];
    auto value = [&] {
      return ++index < words.size() ? words[index] : throw std::runtime_error(word + " needs a value");
    };
    if (word == "--links") options.links = static_cast<size_t>(number(word, value(), 0));
    else if (word == "--agent") options.agent = value();
    else if (word == "--user-agent") options.user_agent = value();
    else if (word == "--header") options.headers.push_back(value());
    else if (word == "--parallel") options.parallel = static_cast<uint32_t>(number(word, value(), 1));
    else if (word == "--retries") options.retries = static_cast<uint32_t>(number(word, value(), 0));
    else if (word == "--timeout") options.timeout = number(word, value(), 0.001);
    else if (word == "--max-wait") options.max_wait = number(word, value(), 0);
    else if (word == "--private") options.visit_flags = CRAWLRULES_PRIVATE;
    else if (word == "--resolve") options.resolve.push_back(value());
    else if (word == "--cacert") options.ca_file = value();
    else if (word[0] == '-') throw std::runtime_error("there is no option " + word);
    else options.urls.push_back(word);
  }
  return options;
}

}  // namespace

int main(int count, char **words) try {
  bool wants_help = count == 2 && std::string_view(words[1]) == "--help";
  Options options = wants_help ? Options() : parse({words + 1, words + count});
  if (options.urls.empty()) {
    (wants_help ? std::cout : std::cerr) << USAGE;
    return wants_help ? 0 : 2;
  }
  if (CURLcode result = curl_global_init(CURL_GLOBAL_DEFAULT))
    throw std::runtime_error(curl_easy_strerror(result));
  std::atexit(curl_global_cleanup);
  return crawl(options) ? 0 : 1;
} catch (const std::exception &error) {
  std::cerr << "crawl: " << error.what() << '\n';
  return 2;
}
