#pragma once

#include <crawlrules.hpp>

struct Options {
  std::vector<std::string> urls;
  std::string user_agent{crawlrules::user_agent()};
  std::string agent;
  std::vector<std::string> headers;
  std::vector<std::string> resolve;
  std::string ca_file;
  size_t links = 0;
  uint32_t parallel = 2;
  uint32_t retries = CRAWLRULES_DEFAULT_RETRIES;
  double timeout = CRAWLRULES_DEFAULT_TIMEOUT;
  double max_wait = CRAWLRULES_DEFAULT_MAX_WAIT;
  uint32_t visit_flags = 0;
};
