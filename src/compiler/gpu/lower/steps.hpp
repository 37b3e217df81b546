// The steps that turn a target-neutral kernel into a GPU's. The file of each explains it.
#pragma once

#include "gpu/interface/target.hpp"

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace falx::compiler::gpu {

// Once for a kernel.

/// host_only.cpp. The first thing that keeps the GPUs of `vendor` from running the kernel, if there is one.
struct obstacle {
  const llvm::Instruction *place;
  std::string what;
  bool is_error = false; ///< Otherwise the kernel is left to the CPU.
};
std::optional<obstacle> find_obstacle(const kernel &code, const family &vendor);

/// lines.cpp
void keep_only_user_lines(llvm::Module &module);
/// launch.cpp. Gives the entry its second parameter.
void add_arguments(kernel &code);
/// launch.cpp. Expresses lanes and sub-group ids by local ids.
void derive_lanes(llvm::Function &entry, unsigned dimensions, unsigned lanes);
/// hierarchy.cpp. If it returns false, it has changed nothing.
bool share_groups(llvm::Function &entry, llvm::ArrayRef<abi::slot> slots);
/// arithmetic.cpp
void settle_arithmetic(llvm::Function &function);

/// memory.cpp
void mark_read_only_loads(llvm::Function &entry);
void pass_device_globals(llvm::Module &module, llvm::ArrayRef<std::string> names);
/// heap.cpp
void lower_heap_calls(llvm::Function &function);
/// recursion.cpp. Needs the helpers' collectives to be lowered.
void turn_recursion_into_loops(llvm::Module &module, const target &gpu);
/// frame_loops.cpp. For helpers that call themselves. It changes the calls of all or of none.
void make_frame_loops(llvm::ArrayRef<llvm::Function *> functions);

/// launch.cpp. Stands for a field of `abi::gpu_arguments` in any function, until the requests are answered.
llvm::Value *request_argument(llvm::IRBuilderBase &builder, llvm::Type *type, std::size_t offset);
void answer_argument_requests(llvm::Module &module);

// Once for each variant.

/// local_memory.cpp. Turns the local accessors into `local_static` arrays, if `facts` give their layout.
void name_local_accessors(llvm::Function &entry, llvm::ArrayRef<abi::slot> slots,
                          llvm::ArrayRef<abi::fact> facts);
/// local_memory.cpp. Returns how many bytes the launch must add before those of the local accessors.
std::uint32_t lay_out_local_memory(llvm::Function &entry, const capabilities &gpu, bool as_variables);
/// launch.cpp. With `narrow`, every id fits in 31 bits.
void cut_range_into_groups(llvm::Function &entry, unsigned dimensions, bool narrow);
/// launch.cpp. With `in_pieces`, the grid may be one piece of the launch.
void lower_ids(llvm::Function &entry, const capabilities &gpu, bool in_pieces);
/// memory.cpp
void lower_address_spaces(llvm::Function &entry, const capabilities &gpu);

// Once for the module that holds the variants.

/// frame_loops.cpp. Before the optimiser, gives each entry the array that the loops of its helpers need.
void provide_frames(llvm::Module &module);
/// null_pointers.cpp. Before each pass that infers address spaces, since the optimiser undoes it.
void hide_null_pointers(llvm::Module &module, const capabilities &gpu);
/// constant_writes.cpp. After the optimiser's last pass. A helper has no `closure`.
void drop_writes_to_constants(llvm::Function &function, const llvm::Value *closure = nullptr);
/// stops.cpp
void lower_stops(llvm::Module &module, const capabilities &gpu);

} // namespace falx::compiler::gpu
