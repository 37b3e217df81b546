// Looks up what a variant assumes.
#pragma once

#include <falx/abi/kernel.hpp>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

namespace falx::compiler::gpu {

/// In bytes. It is also the alignment that variants assume of pointers.
inline constexpr std::uint64_t widest_access = 16;

/// Null if there is no such fact of that slot or axis.
inline const abi::fact *find_fact(llvm::ArrayRef<abi::fact> facts, abi::fact::kind what, unsigned index = 0) {
  const auto *found = llvm::find_if(
      facts, [&](const abi::fact &known) { return known.what == what && known.index == index; });
  return found == facts.end() ? nullptr : found;
}

} // namespace falx::compiler::gpu
