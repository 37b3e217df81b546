// The files under the input root, and what each is called in the output.
#pragma once

#include "migrate/analysis/knowledge.hpp"
#include "migrate/analysis/paths.hpp"

namespace falx::migrate {

/// New contents, by paths relative to the output root.
using output_files = std::map<fs::path, std::string>;

/// Where a project's files are.
struct input_folders {
  fs::path root;
  fs::path build; ///< That of the database, if there is one. Only what the sources include is taken from it.
  fs::path copy;  ///< Of the root, if the project was configured there. It has the files that this generated.
};

class tree {
public:
  /// Only the files that `known` has are migrated, and so renamed. A configured project also takes along the
  /// sources and CUDA headers that it uses from outside its root, which then moves down in the output.
  tree(input_folders folders, const knowledge &known, const std::vector<unit> &units);

  const fs::path &root() const { return folders_.root; }
  /// For messages.
  fs::path old_name(const fs::path &file) const;
  /// The new name of a file or folder, unless it stays outside the output.
  std::optional<fs::path> name_in_output(const fs::path &path) const;
  /// Whether a link leads to it, so that it may be included from another folder than its own.
  bool is_linked(const fs::path &file) const { return linked_.contains(file); }
  bool holds(const fs::path &file) const { return names_.contains(file); }
  /// Relative to the output root.
  const fs::path &new_name(const fs::path &file) const { return names_.at(file); }
  const fs::path &support_header() const { return support_header_; }
  const fs::path &support_source() const { return support_source_; }
  const fs::path &report() const { return report_; }
  /// Clashes of names, and CUDA files that no unit reaches.
  const std::vector<finding> &notices() const { return notices_; }

  /// Copies whatever `changed` does not replace, into a new folder.
  void write(const fs::path &out, const output_files &changed) const;
  void print_diff(const output_files &changed) const;

private:
  /// `wanted` if it is free, or else the same with a suffix.
  fs::path claim(const fs::path &wanted, const std::string &suffix);
  void copy_link(const fs::path &link, const fs::path &to) const;

  input_folders folders_;
  fs::path top_; ///< The folder that the output root stands for.
  std::map<fs::path, fs::path> names_;
  std::set<fs::path> taken_, linked_;
  fs::path support_header_, support_source_, report_;
  std::vector<finding> notices_;
};

} // namespace falx::migrate
