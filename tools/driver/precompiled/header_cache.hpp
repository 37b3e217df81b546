// The user's cache of precompiled headers.
#pragma once

#include "common/installation.hpp"
#include "common/text.hpp"

#include <optional>

namespace falx::tools {

struct cached_header {
  fs::path file;
  words include_names;     ///< Of all the files that went into it, as an `#include` would spell them.
  std::string identifiers; ///< Every one in those files, each between spaces.

  bool mentions(const std::string &name) const {
    return identifiers.find(" " + name + " ") != std::string::npos;
  }

  /// `header` as precompiled by `command`, built now if a file that it read or one of the `programs` has
  /// changed. Gives nothing if it does not compile or the cache cannot be written.
  static std::optional<cached_header> get(const words &command, const std::string &header,
                                          const words &programs);
};

} // namespace falx::tools
