#pragma once

#include <string>
#include <string_view>
#include <vector>

// The http and https URLs that a page links to, normalised, less those marked rel=nofollow.
std::vector<std::string> find_links(const std::string &page_url, std::string_view html);
