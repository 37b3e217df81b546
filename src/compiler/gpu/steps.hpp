// The steps of the GPU back end, in the order in which translate.cpp runs them. The file of each explains it.
//
// They work on an entry of type `void (ptr closure, ptr arguments)`, where `arguments` is an
// `abi::gpu_arguments`.
#pragma once

#include "kernel/kernel.hpp"
#include "support/options.hpp"

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace falx::compiler::gpu {

// Once for a kernel.

/// host_only.cpp. The first thing that only a CPU can do, if there is one.
struct obstacle {
  const llvm::Instruction *place;
  std::string what;
};
std::optional<obstacle> find_obstacle(llvm::Function &entry);
/// Returns the first instruction that computed in `long double`, or null.
const llvm::Instruction *find_long_double(llvm::Function &entry);
void demote_long_double(llvm::Function &entry);

/// lines.cpp
void keep_only_user_lines(llvm::Module &module);
/// inline_ptx.cpp
bool has_ptx_operands(const llvm::CallBase &call);
void retarget_inline_ptx(llvm::Function &entry);
/// math.cpp
void lower_math(kernel &code);
/// printing.cpp
void lower_printing(llvm::Function &entry);
/// hierarchy.cpp. If it returns false, it has changed nothing.
bool share_groups(llvm::Function &entry, llvm::ArrayRef<abi::slot> slots);
/// collectives.cpp. Expresses lanes and sub-group ids by local ids.
void derive_lanes(llvm::Function &entry, unsigned dimensions);
/// contraction.cpp
void fuse_multiply_adds(llvm::Function &function);

/// memory.cpp. Returns how many bytes now come before the memory of the local accessors.
std::uint32_t lay_out_local_memory(llvm::Function &entry);
void mark_read_only_loads(llvm::Function &entry);
void pass_device_globals(llvm::Function &entry, llvm::ArrayRef<std::string> names);

// Once for each variant.

/// launch.cpp. With `narrow`, every id fits in 31 bits.
void cut_range_into_groups(llvm::Function &entry, unsigned dimensions, bool narrow);

/// aliasing.cpp. Needs the fact `distinct_allocations` if there are several pointer slots.
void separate_allocations(llvm::Function &entry, llvm::ArrayRef<abi::slot> slots);

/// coarsen.cpp. If it returns false, the entry is spoilt. `local_stride` is 0 unless it is a known constant.
bool coarsen(llvm::Function &entry, unsigned copies, std::uint32_t local_stride);

/// unrolling.cpp
void unroll_strided_loops(llvm::Function &entry);

/// launch.cpp. With `in_pieces`, the grid may be one piece of the launch.
void lower_launch(llvm::Function &entry, const kernel_info &info, bool in_pieces);
/// collectives.cpp
void lower_collectives(llvm::Function &entry, unsigned architecture);
/// memory.cpp
void lower_address_spaces(llvm::Function &entry);

// Once for the module that holds the variants.

/// math.cpp
void link_libdevice(llvm::Module &module, llvm::StringRef path, unsigned architecture);

// Once for each variant, after LLVM has optimised it.

/// dividers.cpp. Fills in the divisor count and the host code of `result`.
void use_dividers(llvm::Function &entry, const llvm::Module &host_like, variant &result);
/// bulk_memory.cpp
void expand_bulk_memory(llvm::Function &entry);
/// narrowing.cpp
void narrow_arithmetic(llvm::Function &entry);
/// atomics.cpp
void lower_atomics(llvm::Function &entry);
/// overlap.cpp. Returns whether the entry may now be launched early.
bool wait_for_previous_kernel(llvm::Function &entry);
/// launch.cpp
void trim_arguments(llvm::Function &entry);

/// Loads the field at `offset` of the entry's `abi::gpu_arguments`.
inline llvm::Value *load_argument(llvm::IRBuilderBase &builder, llvm::Type *type, std::size_t offset) {
  llvm::Argument *arguments = builder.GetInsertBlock()->getParent()->getArg(1);
  return builder.CreateLoad(type, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), arguments, offset));
}

} // namespace falx::compiler::gpu
