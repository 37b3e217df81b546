// A kernel as the host runs it, and the functions that stand in for the GPU's instructions.
#pragma once

#include "amdgpu.hpp"

#include <string_view>

namespace amdgpu {

struct host_code {
  void (*entry)(const void *closure, const void *arguments);
  std::vector<std::span<const std::byte>> tables;
  std::uint32_t static_shared_bytes; ///< What the launch adds comes after these.
};

std::shared_ptr<const host_code> translate(const kernel &code);

[[noreturn]] void fault(const std::string &what);

/// A stand-in takes and returns the bits of each value in one of these.
using word = std::uint64_t;

struct stand_in {
  template <class... Words>
  stand_in(word (*function)(Words...), bool is_meeting = false)
      : address(reinterpret_cast<std::uintptr_t>(function)), meets(is_meeting) {}

  std::uintptr_t address;
  /// The lanes of a wave make the call together. Its first operand is then its place in the order of the
  /// code.
  bool meets;
};

/// By the name of the intrinsic or the library's function, or one that starts with "mock.". The type
/// at the end of an intrinsic's name may be left out.
using stand_ins = std::map<std::string_view, stand_in>;
stand_ins wave_stand_ins();
stand_ins library_stand_ins();

const launch &running_launch();

} // namespace amdgpu
