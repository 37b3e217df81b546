#pragma once

#include <cstdint>

namespace falx::runtime {

/// Cannot overflow, as adding `size - 1` first would.
constexpr std::uint64_t divide_up(std::uint64_t total, std::uint64_t size) {
  return total / size + (total % size != 0);
}

} // namespace falx::runtime
