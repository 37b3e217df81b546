// Picks the flow's definition of the device primitives.
#pragma once

#include <falx/primitives/contract.hpp>

#ifdef FALX_FLOW_NVCC
#include <falx/primitives/nvcc.hpp>
#else
#include <falx/primitives/portable.hpp>

namespace falx::primitive {
inline namespace FALX_FLOW {

/// `local_static` for constants of the language, which is the form that every flow has.
template <std::size_t Size, std::size_t Alignment, std::uint64_t Key> void *local_block() noexcept {
  return local_static(Size, Alignment, Key);
}

} // namespace FALX_FLOW
} // namespace falx::primitive
#endif
