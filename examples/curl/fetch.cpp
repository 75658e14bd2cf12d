#include "fetch.hpp"

#include <netdb.h>

#include <cerrno>
#include <cmath>

using crawlrules::ClientError;

namespace {

// Some libcurl releases keep headers without bound (CVE-2023-38039).
constexpr size_t MAX_HEADER_BYTES = 256 * 1024;

bool is_public(const curl_sockaddr &address) {
  char text[NI_MAXHOST];
  return getnameinfo(&address.addr, address.addrlen, text, sizeof text, nullptr, 0, NI_NUMERICHOST) == 0 &&
         crawlrules::is_public_address(text);
}

bool is_known(const ClientError &error) {
  auto raw = error.raw();
  crawlrules_verdict verdict;
  return crawlrules_classify_error(&raw, &verdict) != CRAWLRULES_ERROR_UNKNOWN_ERROR;
}

}  // namespace

void Fetch::append(List &list, const std::string &item) {
  curl_slist *head = curl_slist_append(list.get(), item.c_str());
  if (!head) throw std::bad_alloc();
  if (!list) list.reset(head);
}

template <class Value>
void Fetch::set(CURLoption option, Value value) {
  if (CURLcode result = curl_easy_setopt(easy(), option, value))
    throw std::runtime_error(curl_easy_strerror(result));
}

// libcurl follows no redirect and keeps no cookie unless it is asked to.
Fetch::Fetch(CURLM *multi, crawlrules::Visit &visit, crawlrules::Step step, const Options &options)
    : multi_(multi), visit_(visit), step_(std::move(step)) {
  set(CURLOPT_URL, step_.url.c_str());
  set(CURLOPT_PATH_AS_IS, 1L);
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_USERAGENT, options.user_agent.c_str());
  set(CURLOPT_TIMEOUT_MS, static_cast<long>(std::ceil(options.timeout * 1000)));
  if (!options.ca_file.empty()) set(CURLOPT_CAINFO, options.ca_file.c_str());

  // A reused connection would skip on_socket, and libcurl repeats a request that dies on one.
  set(CURLOPT_FRESH_CONNECT, 1L);
  set(CURLOPT_FORBID_REUSE, 1L);
  // Behind a proxy from the environment, on_socket would see only the proxy's address.
  set(CURLOPT_PROXY, "");

  append(request_headers_, "Accept-Encoding: gzip, deflate, br");
  for (const auto &line : options.headers) {
    if (crawlrules::may_send_header(line.substr(0, line.find(':')), step_.kind, step_.send_credentials))
      append(request_headers_, line);
  }
  set(CURLOPT_HTTPHEADER, request_headers_.get());
  for (const auto &entry : options.resolve) append(resolve_, entry);
  set(CURLOPT_RESOLVE, resolve_.get());

  set(CURLOPT_OPENSOCKETFUNCTION, on_socket);
  set(CURLOPT_OPENSOCKETDATA, this);
  set(CURLOPT_HEADERFUNCTION, on_header);
  set(CURLOPT_HEADERDATA, this);
  set(CURLOPT_WRITEFUNCTION, on_body);
  set(CURLOPT_WRITEDATA, this);
  if (CURLMcode result = curl_multi_add_handle(multi, easy()))
    throw std::runtime_error(curl_multi_strerror(result));
}

// This sees the very address that is about to be connected to, so a name cannot change its answer in between.
curl_socket_t Fetch::on_socket(void *self, curlsocktype, curl_sockaddr *address) {
  auto &fetch = *static_cast<Fetch *>(self);
  try {
    if (fetch.step_.public_only && !is_public(*address)) {
      fetch.met_private_address_ = true;
      return CURL_SOCKET_BAD;
    }
  } catch (...) {
    fetch.thrown_ = std::current_exception();
    return CURL_SOCKET_BAD;
  }
  curl_socket_t opened = socket(address->family, address->socktype, address->protocol);
  if (opened == CURL_SOCKET_BAD) fetch.socket_errno_ = errno;
  return opened;
}

size_t Fetch::on_header(char *line, size_t, size_t size, void *self) {
  auto &fetch = *static_cast<Fetch *>(self);
  std::string_view text(line, size);
  if (text.rfind("HTTP/", 0) == 0) fetch.head_is_whole_ = false;
  if (text == "\r\n" || text == "\n") fetch.head_is_whole_ = true;
  return (fetch.header_bytes_ += size) > MAX_HEADER_BYTES ? 0 : size;
}

size_t Fetch::on_body(char *data, size_t, size_t size, void *self) {
  auto &fetch = *static_cast<Fetch *>(self);
  try {
    if (size == 0) return 0;
    if (!fetch.reader_) fetch.reader_ = fetch.visit_.body_reader(fetch.head());
    fetch.has_enough_ = !fetch.reader_->feed({data, size});
    return fetch.has_enough_ ? 0 : size;
  } catch (...) {
    fetch.thrown_ = std::current_exception();
    return 0;
  }
}

std::string Fetch::header(const char *name) const {
  curl_header *found;
  return curl_easy_header(easy(), name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK ? found->value : "";
}

// libcurl has one code for whatever a callback stopped, and one for every way of not connecting.
std::optional<ClientError> Fetch::error(CURLcode result) const {
  if (header_bytes_ > MAX_HEADER_BYTES) return ClientError("protocol");
  if (result == CURLE_OK || has_enough_) return std::nullopt;
  if (result == CURLE_COULDNT_CONNECT) {
    if (met_private_address_) return ClientError("private_address");
    long connect_errno = 0;
    curl_easy_getinfo(easy(), CURLINFO_OS_ERRNO, &connect_errno);
    for (int code : {socket_errno_, static_cast<int>(connect_errno)}) {
      if (ClientError cause(CRAWLRULES_ERROR_DOMAIN_ERRNO, code); is_known(cause)) return cause;
    }
  }
  return ClientError(CRAWLRULES_ERROR_DOMAIN_CURL, result);
}

crawlrules::Response Fetch::head() const {
  long status = 0;
  curl_easy_getinfo(easy(), CURLINFO_RESPONSE_CODE, &status);
  crawlrules::Response response{static_cast<int32_t>(status)};
  for (curl_header *field = nullptr; (field = curl_easy_nextheader(easy(), CURLH_HEADER, -1, field));) {
    response.headers.emplace_back(field->name, field->value);
  }
  return response;
}

void Fetch::report(double now, CURLcode result) {
  if (thrown_) std::rethrow_exception(thrown_);
  auto response = head();
  // The transfer is over, so no final response will follow an interim one.
  if (response.status < 200 || !head_is_whole_)
    return visit_.fail(now, error(result).value_or(ClientError("protocol")));

  if (!reader_) reader_ = visit_.body_reader(response);
  auto body = reader_->finish(error(result));
  body_ = std::move(body.bytes);
  response.body = body_;
  response.error = body.error;
  visit_.respond(now, response);
}
