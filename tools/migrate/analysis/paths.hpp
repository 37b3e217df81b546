// Small operations on paths, which must be canonical.
#pragma once

#include <algorithm>
#include <filesystem>

namespace falx::migrate {

inline bool is_within(const std::filesystem::path &folder, const std::filesystem::path &file) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

} // namespace falx::migrate
