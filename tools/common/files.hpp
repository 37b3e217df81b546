// Whole files, and those that are needed only for a while.
#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace falx::tools {

namespace fs = std::filesystem;

/// Windows editors put this at the start of a UTF-8 file.
inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// All that is left of `stream`. Gives nothing if that is null, or reading fails.
std::optional<std::string> read_stream(std::FILE *stream);
std::optional<std::string> read_file(const fs::path &file);

/// Text without spaces that changes whenever the file does.
std::string stamp_of(const fs::path &file);

/// These throw if the file cannot be written.
void write_file(const fs::path &file, std::string_view text);
void append_to_file(const fs::path &file, std::string_view text);

/// A new empty file in memory. It lasts as long as this process, and the programs that it runs can open it.
fs::path memory_file();

/// Removes the file or folder at a path when it goes.
class scratch_path {
public:
  explicit scratch_path(fs::path path) : path_(std::move(path)) {}
  scratch_path(const scratch_path &) = delete;
  scratch_path &operator=(const scratch_path &) = delete;
  ~scratch_path();

  const fs::path &path() const { return path_; }

private:
  fs::path path_;
};

/// A new folder, which goes with all that it holds.
scratch_path temporary_folder();

} // namespace falx::tools
