// What stands behind shared USM, for a driver that has both managed memory, which migrates, and pinned
// memory.
#pragma once

#include "core/devices/backend.hpp"

#include <mutex>

namespace falx::runtime::gpu {

class shared_memory {
public:
  /// Without concurrent access, as under WSL, the host faults on any managed memory while any kernel runs.
  /// Throws if the user's setting is bad.
  explicit shared_memory(bool has_concurrent_access);

  bool is_managed() const { return is_managed_; }
  bool is_pinned(memory_kind kind) const {
    return kind == memory_kind::host || (kind == memory_kind::shared && !is_managed_);
  }
  /// A driver grants more managed memory than the card has, and paging it can stall the whole GPU.
  bool may_manage(runtime::device &owner, std::size_t bytes);

private:
  bool is_managed_;
  std::once_flag explained_refusal_;
};

} // namespace falx::runtime::gpu
