// The files under the input root, and what each is called in the output.
#pragma once

#include "migrate/analysis/knowledge.hpp"
#include "migrate/analysis/paths.hpp"

namespace falx::migrate {

/// New contents, by paths relative to the output root.
using output_files = std::map<fs::path, std::string>;

class tree {
public:
  /// Only the files that `known` has are migrated, and so renamed. Of `build`, which may be empty, only those
  /// are copied.
  tree(fs::path root, const fs::path &build, const knowledge &known);

  const fs::path &root() const { return root_; }
  bool holds(const fs::path &file) const { return names_.contains(file); }
  /// Relative to the output root.
  const fs::path &new_name(const fs::path &file) const { return names_.at(file); }
  const fs::path &support_header() const { return support_header_; }
  /// Clashes of names, and CUDA files that no unit reaches.
  const std::vector<std::string> &notices() const { return notices_; }

  /// Copies whatever `changed` does not replace.
  void write(const fs::path &out, const output_files &changed) const;
  void print_diff(const output_files &changed) const;

private:
  /// `wanted` if it is free, or else the same with a suffix.
  fs::path claim(const fs::path &wanted, const std::string &suffix);
  void copy_link(const fs::path &link, const fs::path &to) const;

  fs::path root_;
  std::map<fs::path, fs::path> names_;
  std::set<fs::path> taken_;
  fs::path support_header_;
  std::vector<std::string> notices_;
};

/// Throws unless the output can go there without harm.
void check_output_root(const fs::path &in, const fs::path &out, bool force);

} // namespace falx::migrate
