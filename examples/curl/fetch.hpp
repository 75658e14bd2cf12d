#pragma once

#include <curl/curl.h>

#include <exception>

#include "options.hpp"

// One request of a visit. It runs on `multi` for as long as it lives.
class Fetch {
 public:
  Fetch(CURLM *multi, crawlrules::Visit &visit, crawlrules::Step step, const Options &options);
  Fetch(const Fetch &) = delete;
  Fetch &operator=(const Fetch &) = delete;
  ~Fetch() { curl_multi_remove_handle(multi_, easy()); }

  CURL *easy() const { return easy_.get(); }
  std::string_view body() const { return body_; }
  std::string header(const char *name) const;
  // Tells the visit how the transfer ended. It throws if the fault was not the site's.
  void report(double now, CURLcode result);

 private:
  using List = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;

  static curl_socket_t on_socket(void *self, curlsocktype, curl_sockaddr *address);
  static size_t on_header(char *, size_t, size_t size, void *self);
  static size_t on_body(char *data, size_t, size_t size, void *self);

  static void append(List &list, const std::string &item);
  template <class Value>
  void set(CURLoption option, Value value);
  crawlrules::Response head() const;
  std::optional<crawlrules::ClientError> error(CURLcode result) const;

  CURLM *multi_;
  crawlrules::Visit &visit_;
  crawlrules::Step step_;
  List request_headers_{nullptr, curl_slist_free_all};
  List resolve_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
  // libcurl could decode the body, but takes a gzip stream that ends early for a success.
  std::optional<crawlrules::BodyReader> reader_;
  bool has_enough_ = false;
  std::string body_;
  size_t header_bytes_ = 0;
  bool head_is_whole_ = false;
  bool met_private_address_ = false;
  int socket_errno_ = 0;
  // An exception must not unwind through libcurl, so a callback leaves it here.
  std::exception_ptr thrown_;
};
