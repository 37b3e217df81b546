// Falx's CUDA layer, as a store of parts for a project's support files. What has no spelling in SYCL keeps
// its name, and the project gets the part that declares it.
#pragma once

#include "common/installation.hpp"

#include <map>
#include <set>

namespace falx::migrate {

namespace fs = std::filesystem;

class layer {
public:
  struct source {
    std::string part;
    bool needs_api; ///< It works with the streams and status codes of CUDA's runtime API.
  };

  explicit layer(tools::installation home) : home_(std::move(home)) {}

  /// The part that declares a name, which is spelled as in the rules.
  std::optional<source> source_of(const std::string &name);
  bool mentions(const std::string &part, const std::string &word);

  /// Joins parts into one text, each after those that it includes, and none twice.
  class assembler {
  public:
    explicit assembler(const layer &parts) : home_(parts.home_) {}
    /// A part is a path within the layer. One of common/, device/ or host/ needs only its stem.
    std::string text_of(const std::string &part);

  private:
    std::string text_of_file(const fs::path &file);

    const tools::installation &home_;
    std::set<fs::path> added_;
  };

private:
  const tools::installation home_;
  std::map<std::string, std::set<std::string>> words_;
};

} // namespace falx::migrate
