// What a kernel leaves behind when it writes to a `sycl::stream`.
//
// A kernel formats nothing. It appends each operand, marked with the work-item that streamed it, to a log.
// When the kernel has ended, the host sorts the records by work-item and formats them. So a work-item needs
// no buffer of its own, and numbers look the same from every device.
#pragma once

#include <falx/primitives/primitives.hpp>

#include <cstdint>

namespace falx::detail {

enum class stream_operand : std::uint8_t {
  text, ///< Up to eight characters, the first in the lowest byte.
  character,
  signed_16,
  signed_32,
  signed_64,
  unsigned_64,
  floating, ///< The bits of a double.
  address,
  manipulator,
  precision,
  width,
};

struct stream_record {
  std::uint64_t source; ///< The work-item, and in the low byte a `stream_operand`.
  std::uint64_t bits;
};

/// Its records follow it in memory.
struct stream_log {
  std::uint64_t appended; ///< Counts the records that did not fit as well.
  std::uint64_t capacity;

  FALX_HD stream_record *records() noexcept { return reinterpret_cast<stream_record *>(this + 1); }

  /// Differs between work-items whose records can mix. On a CPU thread only the items of a work-group can.
  FALX_HD static std::uint64_t writer() noexcept {
    using namespace primitive;
    if (!in_image()) {
      FALX_ON_HOST(return reinterpret_cast<std::uintptr_t>(&runtime::this_thread) / 64 << 14 |
                              portable::local_linear_id();)
    }
    return (item_id(2) * item_count(1) + item_id(1)) * item_count(0) + item_id(0);
  }

  FALX_HD void append(stream_operand kind, std::uint64_t bits) noexcept {
    const std::uint64_t index = primitive::atomic_update(abi::operation::add, &appended, std::uint64_t{1},
                                                         abi::order::relaxed, abi::scope::device);
    if (index < capacity)
      records()[index] = {writer() << 8 | static_cast<std::uint8_t>(kind), bits};
  }

  FALX_HD void append(const char *text) noexcept {
    while (*text) {
      std::uint64_t bits = 0;
      for (int shift = 0; shift < 64 && *text; shift += 8)
        bits |= std::uint64_t{static_cast<unsigned char>(*text++)} << shift;
      append(stream_operand::text, bits);
    }
  }
};

} // namespace falx::detail
