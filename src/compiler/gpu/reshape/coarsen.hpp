// Coarsening: one thread does the work of several work-items. coarsen.cpp explains it.
#pragma once

#include "gpu/interface/inspector.hpp"

#include <llvm/ADT/ArrayRef.h>

namespace falx::compiler::gpu {

/// How a thread's items lie along one axis. A block does the work of `copies` neighbouring work-groups.
struct spread {
  unsigned axis;
  unsigned copies;
  /// A thread takes consecutive items, and the work-group's size is a multiple of `copies`. Otherwise it
  /// takes the same item of each work-group.
  bool consecutive = false;
  unsigned group_size = 0; ///< Zero if only the launch knows it.
};

/// The product of the copies.
unsigned items_per_thread(llvm::ArrayRef<spread> spreads);

/// Whether the items of a work-group meet, at a collective or in local memory. Such items must stay on the
/// threads that their local ids name.
bool cooperates(llvm::Function &entry);

/// Whether an item might wait for another, and so depend on which items run side by side.
bool may_wait(llvm::Function &entry);

/// Whether anything rules out coarsening the kernel, whatever the spreads.
bool resists_coarsening(llvm::Function &entry);

/// Takes one or two spreads, in the order of their axes. Returns null if the kernel does not suit them, and
/// the entry is then spoilt. Otherwise returns the cold function that the entry calls for the items that fall
/// outside its fast path; the other functions that it calls are marked for inlining.
///
/// `local_stride` is the distance between the local accessors' memory of two work-groups, or 0 if only the
/// launch knows it. With a `launch` to check them, the fast path is for the items within all bounds.
llvm::Function *coarsen(llvm::Function &entry, llvm::ArrayRef<spread> spreads, std::uint32_t local_stride,
                        inspector *launch);

} // namespace falx::compiler::gpu
