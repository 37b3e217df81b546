#include "io/lines.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

namespace seeding {

line_reader::line_reader(std::string path)
    : path_(std::move(path)), file_(gzopen(path_.c_str(), "rbe"), gzclose) {
  if (!file_)
    throw input_error(path_ + ": " + std::strerror(errno));
}

void line_reader::fail(const std::string &cause) const {
  throw input_error(path_ + ":" + std::to_string(std::max<std::uint64_t>(line_number_, 1)) + ": " + cause);
}

void line_reader::take_byte_order_mark(std::string &chunk) {
  if (chunk.starts_with("\xef\xbb\xbf"))
    chunk.erase(0, 3);
  else if (chunk.starts_with("\xff\xfe") || chunk.starts_with("\xfe\xff")) {
    const iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (converter == reinterpret_cast<iconv_t>(-1))
      fail("the C library cannot convert UTF-16; save the file as UTF-8");
    from_utf16_.reset(converter);
  }
}

void line_reader::append_utf16(const std::string &chunk) {
  unconverted_ += chunk;
  std::string converted(2 * unconverted_.size(), '\0');
  char *in = unconverted_.data(), *out = converted.data();
  std::size_t left = unconverted_.size(), room = converted.size();
  // Half a pair of surrogates may be in a column that nobody reads. In a number, its stand-in is refused.
  while (iconv(from_utf16_.get(), &in, &left, &out, &room) == static_cast<std::size_t>(-1) &&
         errno == EILSEQ) {
    in += 2;
    left -= 2;
    *out++ = '?';
    --room;
  }
  text_.append(converted.data(), out);
  unconverted_.erase(0, unconverted_.size() - left);
}

void line_reader::check_expansion() const {
  if (bytes_read_ <= text_without_limit)
    return;
  const std::int64_t compressed = gzoffset(file_.get()); // Negative for a pipe.
  if (compressed > 0 && bytes_read_ > largest_expansion * compressed)
    fail(std::to_string(compressed) + " bytes of gzip data hold " + std::to_string(bytes_read_) +
         " of text, and the limit is " + std::to_string(largest_expansion) +
         " times as many; if this is a table, unpack it first");
}

/// Data before a fault is delivered first, so that the fault is reported at its line.
bool line_reader::refill() {
  std::string chunk(1 << 16, '\0');
  const int size = gzread(file_.get(), chunk.data(), static_cast<unsigned>(chunk.size()));
  if (size <= 0) {
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_OK)
      return false;
    fail(status == Z_ERRNO       ? std::strerror(errno)
         : status == Z_BUF_ERROR ? "the gzip data is cut off; copy or download the file again"
                                 : "the gzip data is damaged; copy or download the file again");
  }
  chunk.resize(static_cast<std::size_t>(size));
  if (bytes_read_ == 0)
    take_byte_order_mark(chunk);
  bytes_read_ += size;
  check_expansion();
  text_.erase(0, std::exchange(start_, 0));
  if (from_utf16_)
    append_utf16(chunk);
  else
    text_ += chunk;
  return true;
}

bool line_reader::next(std::string_view &line) {
  ++line_number_;
  for (bool more = true;; more = refill()) {
    if (after_return_ && start_ < text_.size()) {
      start_ += text_[start_] == '\n';
      after_return_ = false;
    }
    const std::string_view rest = std::string_view(text_).substr(start_);
    const auto end = std::find_if(rest.begin(), rest.end(), [](char c) { return c == '\n' || c == '\r'; });
    line = {rest.begin(), end};
    if (line.size() > longest_line)
      fail("the line is longer than " + std::to_string(longest_line) + " bytes; is this a table of text?");
    if (end != rest.end()) {
      start_ += line.size() + 1;
      after_return_ = *end == '\r';
      return true;
    }
    if (!more) {
      start_ = text_.size();
      line_number_ -= line.empty();
      return !line.empty();
    }
  }
}

} // namespace seeding
