// Runs other programs, always from an array of arguments and never through a shell, and reads files.
#pragma once

#include "common/text.hpp"

#include <filesystem>
#include <optional>
#include <string>

namespace falx::tools {

struct process_result {
  bool succeeded;
  std::string output; ///< Standard output and standard error together.
};

/// Throws if the program cannot be started, as do the others.
process_result capture(const words &command);

/// Runs a program on this one's streams. Returns its exit status, or 128 plus the signal that ended it.
int run(const words &command);

/// Turns this process into the program.
[[noreturn]] void become(const words &command);

/// A new folder, which goes with all that it holds.
class temporary_folder {
public:
  temporary_folder();
  temporary_folder(const temporary_folder &) = delete;
  temporary_folder &operator=(const temporary_folder &) = delete;
  ~temporary_folder();

  const std::filesystem::path &path() const { return path_; }

private:
  std::filesystem::path path_;
};

std::optional<std::string> read_file(const std::filesystem::path &file);

/// Throws if the file cannot be written.
void write_file(const std::filesystem::path &file, std::string_view text);

} // namespace falx::tools
