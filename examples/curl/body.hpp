#pragma once

#include <zlib.h>

#include <string>
#include <string_view>

// A response body, inflated as it arrives and cut at a limit. libcurl could inflate it, but takes a gzip
// stream that ends early for a success, and half a robots.txt file must not pass for the whole.
class Body {
 public:
  Body(size_t limit, std::string content_encoding);
  Body(const Body &) = delete;
  Body &operator=(const Body &) = delete;
  ~Body() { inflateEnd(&stream_); }

  // Returns whether more is wanted.
  bool feed(std::string_view chunk);
  bool is_full() const { return data_.size() >= limit_; }
  bool is_undecodable() const { return state_ == State::undecodable; }
  bool ends_early() const { return state_ == State::inflating && !is_full(); }
  std::string_view data() const { return data_; }

 private:
  enum class State { plain, inflating, between_members, padding, undecodable };

  void inflate_some();

  size_t limit_;
  State state_ = State::plain;
  z_stream stream_{};
  std::string data_;
};
