// What a kernel leaves behind when it writes to a `sycl::stream`.
//
// A kernel formats nothing. It appends each operand, marked with the work-item that streamed it, to a log.
// When the kernel has ended, the host sorts the records by work-item and formats them. So a work-item needs
// no buffer of its own, and numbers look the same from every device.
#pragma once

#include <falx/abi/runtime/handle.hpp>

#include <cstddef>
#include <cstdint>

namespace sycl {

enum class stream_manipulator {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat,
};

} // namespace sycl

namespace falx::runtime {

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
};

/// An empty log with room for `characters`, which is printed before the group's command completes.
FALX_EXPORT stream_log *open_stream(command_group &group, std::size_t characters);

} // namespace falx::runtime
