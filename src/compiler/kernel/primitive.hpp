// The device primitives as they appear in extracted code. include/falx/primitives/contract.hpp says what
// each one means.
//
// A primitive is a declaration named `falx.<name>`, followed by `.<type>` where it is overloaded. Atomics
// and fences are not among them: they become LLVM's own instructions, with the scopes named below.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/InstrTypes.h>

#include <cstdint>
#include <optional>

namespace falx::compiler {

enum class primitive : std::uint8_t {
  on_gpu,                // i1 ()
  on_cuda,               // i1 ()
  on_hip,                // i1 ()
  architecture_at_least, // i1 (i32 number)
  item_id,               // i64 (i32 axis)
  item_count,            // i64 (i32 axis)
  local_id,              // i32 (i32 axis)
  local_size,            // i32 (i32 axis)
  group_id,              // i64 (i32 axis)
  group_count,           // i64 (i32 axis)
  lane,                  // i32 ()
  sub_group_id,          // i32 ()
  sub_group_width,       // i32 ()
  barrier,               // void ()
  sub_group_barrier,     // void ()
  shuffle,               // T (i32 mode, T value, i32 operand), T = i32 or i64
  ballot,                // i32 (i1 vote)
  upper_ballot,          // i32 (i1 vote)
  sub_group_reduce,      // i32 (i32 op, i32 value)
  barrier_among,         // void (i32 lanes)
  shuffle_among,         // T (i32 lanes, T value, i32 source)
  ballot_among,          // i32 (i32 lanes, i1 vote)
  present_lanes,         // i32 ()
  local_base,            // ptr ()
  local_static,          // ptr (i64 size, i64 alignment, i64 key)
  points_into,           // i1 (i32 space, ptr)
  local_address,         // i32 (ptr); called only where `on_gpu` is true
  read_only,             // ptr (ptr)
  enter_items,           // i32 (ptr captures); these three are called only where `on_gpu` is true
  item_threads,          // i32 ()
  leave_items,           // void ()
  // Only in `kernel::literal`.
  mark_element, // ptr (ptr, i64 index, i64 extent)
  mark_array,   // ptr (ptr, i64 bytes)
  mark_uniform, // void (i32 scope, i64 value)
};

/// Synchronisation scopes of atomics and fences. A scope below the work-group's is widened to it, and the
/// system scope is LLVM's default.
inline constexpr llvm::StringLiteral work_group_scope = "block";
inline constexpr llvm::StringLiteral device_scope = "device";

std::optional<primitive> primitive_named(llvm::StringRef name);
std::optional<primitive> primitive_of(const llvm::Function &function);
/// The primitive that `value` is a call of, if it is one.
std::optional<primitive> called_primitive(const llvm::Value &value);

/// Whether the items of a group or sub-group must make the call together.
bool is_collective(primitive which);

/// The declaration of `which`, with the attributes that tell the optimiser what it may assume.
llvm::Function *declare(llvm::Module &module, primitive which, llvm::Type *overload = nullptr);

llvm::SmallVector<llvm::CallBase *> calls_of(llvm::Function &function, primitive which);

/// Replaces each call of `which` by what `lower` gives for it. Null keeps a call that has a result.
void replace_calls(llvm::Function &function, primitive which,
                   llvm::function_ref<llvm::Value *(llvm::CallBase &)> lower);

/// Answers the primitives that ask where the code runs: those in `true_here` with true, the others with
/// false. A CPU has the architecture 0.
void settle_place(llvm::Function &function, llvm::ArrayRef<primitive> true_here, unsigned architecture = 0);

/// An axis, mode, operation or size, all of which the legality check has found to be constants.
std::uint64_t constant_operand(const llvm::CallBase &call, unsigned index);

} // namespace falx::compiler
