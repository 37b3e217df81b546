// Turns clang's locations in one unit into places in the project's files.
#pragma once

#include "migrate/analysis/knowledge.hpp"

#include <clang/Basic/SourceManager.h>

namespace falx::migrate {

enum class origin { project, cuda, library, system };

struct place {
  file_knowledge *file = nullptr; ///< Null outside the project.
  offset at = 0;

  explicit operator bool() const { return file != nullptr; }
};

class places {
public:
  places(const clang::SourceManager &sources, fs::path toolkit_headers, knowledge &known, unit &parsed)
      : sources_(sources), toolkit_headers_(std::move(toolkit_headers)), known_(known), parsed_(parsed) {}

  /// Where the token's letters are.
  place spelled(clang::SourceLocation location);
  /// The innermost token of the project's that it comes from: itself, or the name of a macro.
  place written(clang::SourceLocation location);

  origin origin_of(clang::SourceLocation location) { return file_of(sources_.getFileLoc(location)).kind; }
  origin origin_of(const fs::path &header, bool is_system) const;
  const fs::path &path_of(clang::SourceLocation location) {
    return file_of(sources_.getFileLoc(location)).path;
  }

  /// Notes that the token names something that is declared at `declaration`. Null if it is not the project's
  /// token.
  name_use *note_name(clang::SourceLocation token, clang::SourceLocation declaration,
                      const std::string &name);
  void note_finding(clang::SourceLocation location, finding what);

private:
  struct file {
    fs::path path;
    origin kind = origin::system;
    file_knowledge *known = nullptr;
  };

  const file &file_of(clang::SourceLocation location);

  const clang::SourceManager &sources_;
  const fs::path toolkit_headers_;
  knowledge &known_;
  unit &parsed_;
  std::map<clang::FileID, file> files_;
};

} // namespace falx::migrate
