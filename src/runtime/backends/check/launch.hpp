// Runs a checked kernel on the calling thread, one work-item at a time.
#pragma once

#include "backends/check/execution.hpp"
#include "backends/cpu_common/kernel.hpp"

#include <falx/abi/check.hpp>

namespace falx::runtime::check {

/// The order in which work-groups run, and the items of each.
struct item_order {
  enum { forward, reverse, shuffled } kind = forward;
  std::uint64_t seed = 0;
};

/// `needs` says what stacks the kernel takes.
void run_checked(const execution &command, abi::checked_entry entry, std::span<const std::byte> closure,
                 const cpu::kernel &needs, std::uint32_t sub_group_width, const item_order &order);

} // namespace falx::runtime::check
