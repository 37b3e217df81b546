// How a kernel appends to the log of a `sycl::stream`.
#pragma once

#include <falx/abi/runtime/stream.hpp>
#include <falx/primitives/primitives.hpp>

#include <cstdint>

namespace falx::detail {

using runtime::stream_log;
using runtime::stream_operand;

/// Differs between work-items whose records can mix. On a CPU thread only the items of a work-group can.
FALX_HD inline std::uint64_t stream_source() noexcept {
  using namespace primitive;
  if (!in_image()) {
    FALX_ON_HOST(return reinterpret_cast<std::uintptr_t>(&runtime::this_thread) / 64 << 14 |
                            portable::local_linear_id();)
  }
  return (item_id(2) * item_count(1) + item_id(1)) * item_count(0) + item_id(0);
}

FALX_HD inline void append(stream_log &log, stream_operand kind, std::uint64_t bits) noexcept {
  const std::uint64_t index = primitive::atomic_update(abi::operation::add, &log.appended, std::uint64_t{1},
                                                       abi::order::relaxed, abi::scope::device);
  if (index < log.capacity)
    log.records()[index] = {stream_source() << 8 | static_cast<std::uint8_t>(kind), bits};
}

FALX_HD inline void append(stream_log &log, const char *text) noexcept {
  while (*text) {
    std::uint64_t bits = 0;
    for (int shift = 0; shift < 64 && *text; shift += 8)
      bits |= std::uint64_t{static_cast<unsigned char>(*text++)} << shift;
    append(log, stream_operand::text, bits);
  }
}

} // namespace falx::detail
