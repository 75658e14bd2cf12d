#include "body.hpp"

#include <algorithm>
#include <cctype>
#include <new>

namespace {

constexpr int GZIP_OR_ZLIB = MAX_WBITS + 32;
constexpr Bytef GZIP_FIRST_BYTE = 0x1f;

}  // namespace

Body::Body(size_t limit, std::string content_encoding) : limit_(limit) {
  for (char &letter : content_encoding)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  // Servers also send values such as "none", which browsers ignore. A real coding that was not asked for
  // fails in zlib, as it should.
  for (const char *coding : {"gzip", "deflate", "br", "zstd", "compress"}) {
    if (content_encoding.find(coding) != std::string::npos) state_ = State::inflating;
  }
  if (state_ == State::inflating && inflateInit2(&stream_, GZIP_OR_ZLIB) != Z_OK) throw std::bad_alloc();
}

bool Body::feed(std::string_view chunk) {
  if (state_ == State::plain) {
    data_ += chunk.substr(0, limit_ - data_.size());
    return !is_full();
  }
  stream_.next_in = reinterpret_cast<Bytef *>(const_cast<char *>(chunk.data()));
  stream_.avail_in = static_cast<uInt>(chunk.size());
  while (stream_.avail_in > 0 && state_ != State::padding && !is_undecodable() && !is_full()) {
    if (state_ == State::between_members) {
      // RFC 1952 §2.2: one member may follow another.
      state_ = *stream_.next_in == GZIP_FIRST_BYTE ? State::inflating : State::padding;
      inflateReset(&stream_);
    } else {
      inflate_some();
    }
  }
  return !is_undecodable() && !is_full();
}

void Body::inflate_some() {
  char inflated[16 * 1024];
  size_t room = std::min(sizeof inflated, limit_ - data_.size());
  stream_.next_out = reinterpret_cast<Bytef *>(inflated);
  stream_.avail_out = static_cast<uInt>(room);
  int result = inflate(&stream_, Z_NO_FLUSH);
  data_.append(inflated, room - stream_.avail_out);
  if (result != Z_OK) state_ = result == Z_STREAM_END ? State::between_members : State::undecodable;
}
