// Names a global constant, or a call, by a number that host code and kernels agree on, which an address is
// not.
#pragma once

#include <falx/abi/config.hpp>

#include <cstdint>

namespace falx::primitive {
inline namespace FALX_FLOW {

/// Never zero. The plugin replaces the body with a hash of the symbol's mangled name.
template <auto &Symbol> FALX_HD std::uint64_t symbol_key() noexcept {
#ifdef FALX_FLOW_NVCC
  // Unlike clang, nvcc spells out the arguments of a variable template.
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : __PRETTY_FUNCTION__)
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return hash | 1;
#else
  return reinterpret_cast<std::uintptr_t>(&Symbol) * 0x9e3779b97f4a7c15;
#endif
}

/// The plugin replaces each call by a constant of its own, even where one macro makes several. Without the
/// plugin it is zero.
FALX_HD inline std::uint64_t call_key() noexcept { return 0; }

} // namespace FALX_FLOW
} // namespace falx::primitive
