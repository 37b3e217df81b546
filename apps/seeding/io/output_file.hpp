// A file that replaces what is at its path only once it is complete.
#pragma once

#include "io/partial_file.hpp"

#include <zlib.h>

#include <optional>
#include <string>
#include <string_view>

namespace seeding {

/// Devices, pipes and "-", which is standard output, are written as the text comes. A name that ends in .gz
/// is compressed.
class output_file {
public:
  /// Fails now if the file cannot be made.
  explicit output_file(std::string path);
  output_file(const output_file &) = delete;
  output_file &operator=(const output_file &) = delete;
  ~output_file();

  void write(std::string_view text);
  void commit();

private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string target_; ///< The path, with links followed.
  std::optional<partial_file> temporary_;
  gzFile_s *file_ = nullptr;
};

} // namespace seeding
