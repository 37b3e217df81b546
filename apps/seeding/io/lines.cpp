#include "io/lines.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace seeding {

line_reader::line_reader(std::string path)
    : path_(std::move(path)), file_(gzopen(path_.c_str(), "rbe"), gzclose) {
  if (!file_)
    throw input_error(path_ + ": " + std::strerror(errno));
}

void line_reader::fail(const std::string &cause) const {
  throw input_error(path_ + ":" + std::to_string(std::max<std::uint64_t>(line_number_, 1)) + ": " + cause);
}

void line_reader::decode(std::string &chunk) {
  if (encoding_ == encoding::unknown) {
    encoding_ = chunk.starts_with("\xff\xfe")   ? encoding::utf16_little
                : chunk.starts_with("\xfe\xff") ? encoding::utf16_big
                                                : encoding::bytes;
    chunk.erase(0, encoding_ != encoding::bytes ? 2 : chunk.starts_with("\xef\xbb\xbf") ? 3 : 0);
  }
  if (encoding_ == encoding::bytes)
    return;
  // Numbers and the names of columns are ASCII, so no other character need be kept.
  const std::size_t low = encoding_ == encoding::utf16_big ? 1 : 0;
  for (std::size_t i = 0; i < chunk.size() / 2; ++i)
    chunk[i] = chunk[2 * i + 1 - low] == 0 ? chunk[2 * i + low] : '?';
  chunk.resize(chunk.size() / 2);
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
  decode(chunk);
  text_.erase(0, start_).append(chunk);
  start_ = 0;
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
