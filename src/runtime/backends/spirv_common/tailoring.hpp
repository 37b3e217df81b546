// One module serves every driver. These changes fit it to Intel's for CPUs, and none alters a result.
#pragma once

#include <falx/abi/kernel.hpp>

#include <vector>

namespace falx::runtime::spirv {

struct tailoring {
  bool exchanges_in_memory = false; ///< See abi/targets/spirv.hpp.
  /// The driver masks each operand of a library function, which doubles the latency of `fma`. It leaves
  /// LLVM's own `fma` alone, and takes that as an imported function.
  bool imports_fma = false;
  /// The driver counts on the alignment of the type that the local parameter points to, but gives only 16
  /// bytes. With a smaller type, the entry aligns the memory itself, so the launch must give it more.
  bool aligns_local_memory = false;
  std::uint32_t lanes = 0; ///< If set, the size of sub-group for a module that asks for none.
};

std::vector<std::uint32_t> tailored(const abi::variant &code, const tailoring &wanted);

} // namespace falx::runtime::spirv
