// Reads a text file line by line, whatever compressed, encoded and saved it.
#pragma once

#include <iconv.h>
#include <zlib.h>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace seeding {

/// The message starts with the file and the line.
struct input_error : std::runtime_error {
  using runtime_error::runtime_error;
};

inline constexpr std::size_t longest_line = 1 << 16;
/// Tables of numbers shrink some three times under gzip, and nothing but repetition a thousand times. So that
/// a small file cannot keep the reader busy, text beyond `text_without_limit` must not have shrunk more than
/// this.
inline constexpr std::int64_t largest_expansion = 100, text_without_limit = 256 << 20;

/// Takes plain or gzip data, UTF-8 or UTF-16 with a byte-order mark, and lines that end in LF, CRLF or CR.
class line_reader {
public:
  explicit line_reader(std::string path);

  /// False at the end. `line` is valid until the next call.
  bool next(std::string_view &line);

  std::uint64_t line_number() const { return line_number_; }
  /// Blames the line last read.
  [[noreturn]] void fail(const std::string &cause) const;

private:
  bool refill();
  void check_expansion() const;
  void take_byte_order_mark(std::string &chunk);
  void append_utf16(const std::string &chunk);

  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s *)> file_;
  std::unique_ptr<void, int (*)(iconv_t)> from_utf16_{nullptr, iconv_close};
  std::string unconverted_; ///< The start of a character that the next chunk completes.
  std::int64_t bytes_read_ = 0;
  std::string text_;
  std::size_t start_ = 0; ///< Of what is unread in `text_`.
  bool after_return_ = false;
  std::uint64_t line_number_ = 0;
};

} // namespace seeding
