// The name of a file that is still being written, and that must not outlast the program.
#pragma once

#include <string>

namespace seeding {

/// Removes whatever has the name when it goes.
class partial_file {
public:
  explicit partial_file(const std::string &path);
  partial_file(const partial_file &) = delete;
  partial_file &operator=(const partial_file &) = delete;
  ~partial_file();

  const char *path() const;

  /// Makes Ctrl-C, and the other signals that stop a program from outside, first remove every such file.
  static void remove_all_on_signals();

private:
  struct entry;
  entry *entry_;
};

} // namespace seeding
