#pragma once

#include "options.hpp"

// Visits the URLs and prints a row for each. Returns false if a fault on our own side left one without a row.
bool crawl(const Options &options);
