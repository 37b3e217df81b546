// What libfalx.so knows about the work-item that a CPU thread runs, and the services that it gives that item.
#pragma once

#include <falx/abi/config.hpp>
#include <falx/abi/launch.hpp>
#include <falx/abi/operations.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::runtime {

// The fields that item loops touch have types of their own. Type-based alias analysis then shows that a
// kernel cannot reach them, and they vanish from a loop that calls no primitive.
enum class item_cursor : std::uint32_t {};
enum class group_mode : std::uint32_t { loop, fibers };

struct cpu_thread {
  std::uint64_t group_id[abi::axes];
  std::uint64_t group_count[abi::axes];
  std::uint32_t local_size[abi::axes];
  item_cursor local_id[abi::axes];
  group_mode mode; ///< `fibers` once the rest of the work-group has been given fibers.
  std::uint32_t sub_group_width;
  std::uint32_t patience; ///< Fruitless atomic operations left before the item lets others run.
  std::byte *local_memory;
  bool runs_kernel;
  std::uint64_t global_offset[abi::axes] = {}; ///< Of the `nd_range`. Only the program's code writes it.
  const void *stack_floor = nullptr; ///< A work-item that recurses stops below this. Null outside kernels.
};

extern FALX_EXPORT __thread cpu_thread this_thread __attribute__((tls_model("initial-exec")));

/// Runs items `first` to `last` along axis 0, in the row of the work-group that `this_thread` names. It stops
/// after any item that changes the mode.
using row_entry = void (*)(const void *closure, std::uint32_t first, std::uint32_t last);

/// Runs work-groups `first` to `last`. Items run in a loop until one of them has to wait for another.
FALX_EXPORT void run_groups(const void *closure, const abi::geometry *shape, std::uint64_t first,
                            std::uint64_t last, row_entry row);

FALX_EXPORT void barrier() noexcept;
FALX_EXPORT void sub_group_barrier() noexcept;
FALX_EXPORT std::uint64_t read_lane(std::uint64_t value, std::uint32_t lane) noexcept;
FALX_EXPORT std::uint32_t ballot(bool vote) noexcept;
FALX_EXPORT std::uint32_t sub_group_reduce(abi::operation op, std::uint32_t value) noexcept;

struct lane_exchange {
  std::uint64_t value;         ///< That of the source lane.
  std::uint32_t nonzero_lanes; ///< Those whose value was not zero.
};

/// Waits for `lanes` alone, among which is the caller's.
FALX_EXPORT lane_exchange exchange_among(std::uint32_t lanes, std::uint64_t value,
                                         std::uint32_t source) noexcept;

/// The lanes that come here by the same chain of calls, once no other lane of the sub-group can run.
FALX_EXPORT std::uint32_t present_lanes() noexcept;
/// Lets the lanes that are behind the caller catch up. The plugin calls it, with numbers that rise through
/// each function.
FALX_EXPORT void keep_step(std::uint32_t place) noexcept;

/// Lets other items run, because this one seems to be waiting for them. Renews `patience`. Gives up the
/// kernel if what it waits for seems to have stopped.
FALX_EXPORT void yield_item() noexcept;

/// Gives up the running kernel's part of its launch, and reports an asynchronous error in which `message`
/// follows "a work-item". Returns if the thread runs no kernel.
FALX_EXPORT void stop_kernel(const char *message) noexcept;

FALX_EXPORT void *local_static(std::size_t size, std::size_t alignment, std::uint64_t key) noexcept;
FALX_EXPORT abi::address_space space_of(const void *pointer) noexcept;

} // namespace falx::runtime

/// Returns once another thread has changed `word` from `old`. Vectorised kernels call it too.
extern "C" FALX_EXPORT_C void falx_await_change(const std::uint32_t *word, std::uint32_t old) noexcept;
