#include "links.hpp"

#include <libxml/HTMLparser.h>

#include <crawlrules.hpp>

namespace {

// A link resolves as a Location does, so a chain of one hop spells it the way that a visit will.
std::optional<std::string> resolve(const std::string &base, std::string_view reference) {
  crawlrules::RedirectChain chain(base);
  if (chain.follow(302, reference).outcome != CRAWLRULES_OUTCOME_REDIRECT) return std::nullopt;
  return chain.url();
}

bool is(const xmlChar *name, const char *wanted) { return xmlStrEqual(name, BAD_CAST wanted); }

const xmlChar *attribute(const xmlNode *element, const char *name) {
  for (const xmlAttr *found = element->properties; found; found = found->next) {
    if (is(found->name, name) && found->children) return found->children->content;
  }
  return nullptr;
}

// libxml2 bounds a document's depth, and so this recursion.
void walk(const xmlNode *node, std::string &base, std::vector<std::string> &links) {
  for (; node; node = node->next) {
    if (node->type != XML_ELEMENT_NODE) continue;
    const xmlChar *href = attribute(node, "href");
    auto url = href ? resolve(base, reinterpret_cast<const char *>(href)) : std::nullopt;
    if (url && is(node->name, "base")) base = *url;
    if (url && is(node->name, "a") && !xmlStrcasestr(attribute(node, "rel"), BAD_CAST "nofollow"))
      links.push_back(*url);
    walk(node->children, base, links);
  }
}

}  // namespace

std::vector<std::string> find_links(const std::string &page_url, std::string_view html) {
  constexpr int QUIET_AND_OFFLINE = HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET;
  std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document(
      htmlReadMemory(html.data(), static_cast<int>(html.size()), nullptr, "UTF-8", QUIET_AND_OFFLINE),
      xmlFreeDoc);
  std::string base = page_url;
  std::vector<std::string> links;
  if (document) walk(document->children, base, links);
  return links;
}
