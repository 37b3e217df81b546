// What a backend implements. Core orders commands and moves buffers; a backend only runs what it is given.
//
// A failure is a `sycl::exception`, thrown by `fail`, that names the operation and the cause. Any thread may
// make any call, so nothing may rely on per-thread state that an earlier call left. Devices are never
// destroyed, and are still used while the process exits.
#pragma once

#include "core/devices/kernel_queries.hpp"

#include <falx/abi/kernel.hpp>
#include <falx/api/basics/aspect.hpp>
#include <falx/api/basics/exception.hpp>

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace falx::runtime {

/// The clock of all profiling.
inline std::uint64_t now_ns() noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

struct device_specs {
  std::string name;
  std::string vendor;
  std::string version; ///< Of the hardware, as its vendor numbers it.
  std::string driver_version;
  std::string extensions; ///< With spaces between them. Empty unless the driver has a list.
  std::uint32_t vendor_id = 0;
  abi::aspect_set aspects; ///< Has one of cpu, gpu and accelerator.

  std::uint32_t compute_units = 1;
  std::uint32_t clock_mhz = 0;
  std::uint32_t vector_bytes = 0; ///< Of a SIMD register; 0 if work-items are scalar.
  std::uint32_t timer_resolution_ns = 1;
  bool rounds_division_correctly = true; ///< And square roots, of `float`.

  std::uint32_t max_group_size = 1;
  std::array<std::uint32_t, abi::axes> max_local{};  ///< Items of a work-group, by axis.
  std::array<std::uint64_t, abi::axes> max_groups{}; ///< Work-groups of one launch, by axis.
  std::vector<std::size_t> sub_group_sizes;
  /// Further sizes, which are not reported, since a kernel has code for them only if it was built with a
  /// flag.
  std::vector<std::size_t> narrow_sub_group_sizes;
  std::uint32_t max_closure_bytes = 4096; ///< Only reported: `load` refuses what it cannot pass.

  std::uint64_t memory_bytes = 0;
  std::uint64_t largest_allocation = UINT64_MAX;
  std::uint64_t cache_bytes = 0;
  std::uint32_t cache_line_bytes = 64;
  std::uint32_t local_memory_bytes = 0;
  bool dedicated_local_memory = false;
  bool error_correction = false;

  /// Kernels use the host's memory, so buffers are never copied for them.
  bool uses_host_memory = false;
  /// `stream::idle` and untimed markers cost nanoseconds. Core then asks after every command whether it is
  /// already done, and records a marker if not.
  bool cheap_markers = false;
  /// Kernels use a copy of each `device_global`, and not the host's object.
  bool has_own_globals = false;
  /// What kernels print comes out when their stream is waited for, and not when `stream::idle` finds it
  /// done.
  bool prints_on_wait = false;
  /// Core may keep the memory of a dead buffer for the next.
  bool pools_memory = true;
  /// `stream::launch_run` is cheaper than its launches one by one, even if none are fused.
  bool replays_launches = false;
  /// The items that each work-group of a reduction should take. Zero leaves it to what keeps the device
  /// busy.
  std::uint32_t reduction_share = 0;
  /// Zero if the device cannot be divided.
  std::uint32_t max_sub_devices = 0;
};

/// What few programs ask, and a driver may be slow to say. Each member has an aspect.
struct hardware_facts {
  std::array<unsigned char, 16> uuid{};
  std::string pci_address;
  std::uint32_t device_id = 0;
  std::uint32_t memory_clock_khz = 0;
  std::uint32_t memory_bus_bits = 0;
};

class texture_unit;

enum class memory_kind { device, host, shared };

/// What a device keeps about one kernel. Core stores it behind `kernel_descriptor::runtime_state`, and
/// destroys it, once no launch is in flight, when the kernel's library is unloaded.
class loaded_kernel {
public:
  virtual ~loaded_kernel() = default;

  /// How many work-groups of this size the whole device runs at once; at least 1.
  virtual std::uint32_t resident_groups(std::uint32_t group_size, std::uint32_t local_bytes) = 0;
  /// How many are sure to run at once in a cooperative launch. The sizes are within the limits.
  virtual std::uint32_t cooperative_groups(std::uint32_t /*group_size*/, std::uint32_t /*local_bytes*/) {
    return 1;
  }

  kernel_limits limits{};
  std::vector<void *> globals; ///< Where the device has `compiled_kernel::globals`. Core fills this in.

  bool may_be_held = false; ///< Its launches may come to `stream::launch_run`.
  /// Null unless the kernel is elementwise, and the device can fuse it with the others that have this
  /// value.
  const void *fusion_family = nullptr;
  std::uint64_t fewest_fused_items = 0;
  std::atomic<bool> has_run{false}; ///< For core's own use.
};

/// How a backend ran one launch, for the profile and the trace.
struct launch_report {
  std::string variant;
  std::optional<abi::fact> unproved; ///< What kept a faster variant from running.
  std::uint32_t spilled_bytes = 0;   ///< Of each work-item, on a device where that memory is slow.
};

/// Core has checked the shape against the device's specs and the kernel's limits, and it has at least one
/// item.
struct kernel_launch {
  const abi::kernel_descriptor &kernel;
  loaded_kernel &loaded;
  const void *closure; ///< Aligned as the descriptor asks, and valid only during the call.
  const abi::geometry &shape;
  std::uint64_t queue = 0;         ///< Which is told if a work-item stops; see core/schedule/stops.hpp.
  launch_report *report = nullptr; ///< If there is one, the backend fills it in.
  /// In a run: it has the shape and the fusion family of the launches before it, back to one that does not
  /// join. Each of its items depends only on the same item of those.
  bool joins_previous = false;
};

inline constexpr std::size_t most_fused_launches = abi::chain_closure::most_stages;

/// Calls `visit` with each group of a run: a launch, and those that join it.
template <class Visit> void for_each_group(std::span<const kernel_launch> run, Visit visit) {
  for (std::size_t size = 1; !run.empty(); run = run.subspan(std::exchange(size, 1))) {
    while (size < run.size() && run[size].joins_previous)
      ++size;
    visit(run.first(size));
  }
}

inline std::uint64_t group_count(const abi::geometry &shape) {
  return shape.count[0] * shape.count[1] * shape.count[2];
}
inline std::uint32_t group_size(const abi::geometry &shape) {
  return shape.local[0] * shape.local[1] * shape.local[2];
}
inline std::uint64_t item_count(const abi::geometry &shape) { return group_count(shape) * group_size(shape); }

/// A point in a stream. Core pools markers, and never records a timed one again before it is reached.
/// Several threads may query one at once.
class marker {
public:
  virtual ~marker() = default;

  virtual bool reached() = 0;
  virtual void wait() = 0;
  /// When a timed marker was reached, on the clock of `now_ns`. Called only after it was.
  virtual std::uint64_t time_ns() = 0;
  virtual void *native() { return nullptr; }
};

/// Runs its operations in order, and without any further call. One may finish before its call returns, and
/// a call may block while the stream is full. Sizes are never zero.
///
/// Core makes the calls that enqueue one at a time; `idle` and `synchronize` may come from any thread
/// meanwhile. Streams are pooled and never destroyed.
class stream {
public:
  virtual ~stream() = default;

  virtual void launch(const kernel_launch &launch) = 0;
  /// The same as launching each in turn.
  virtual void launch_run(std::span<const kernel_launch> run) {
    for (const kernel_launch &each : run)
      launch(each);
  }
  /// Either side may be any memory of the host, of this device or of a peer.
  virtual void copy(void *to, const void *from, std::size_t bytes) = 0;
  virtual void copy_rows(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
                         std::size_t row_bytes, std::size_t rows) = 0;
  /// `pattern` has any size and is valid only during the call. `to` has any alignment.
  virtual void fill(void *to, const void *pattern, std::size_t pattern_bytes, std::size_t count) = 0;
  /// A hint, given only for shared memory.
  virtual void prefetch(const void * /*start*/, std::size_t /*bytes*/) {}

  /// `point` belongs to this stream's device.
  virtual void record(marker &point) = 0;
  /// Holds back later operations until `point`, recorded on another stream of this device or of a peer, is
  /// reached. The marker may be reused as soon as this returns, so copy what it stands for.
  virtual void wait_for(marker &point) = 0;
  /// The same for the user's own marker, in a backend that has native handles.
  virtual void wait_for_native(void * /*point*/) {}

  /// Whether everything enqueued before the call is done.
  virtual bool idle() = 0;
  /// Blocks until everything enqueued before the call is done.
  virtual void synchronize() = 0;
  /// From now on, the user may enqueue work through `native`.
  virtual void expose() {}
  virtual void *native() { return nullptr; }
};

class device {
public:
  virtual ~device() = default;

  /// Aligned to `alignment`, a power of two of at least 64. Null if there is no room. Host memory can be
  /// used by all peers.
  virtual void *allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) = 0;
  /// No command is using the memory.
  virtual void free(memory_kind kind, void *start, std::size_t bytes) noexcept = 0;
  virtual std::uint64_t free_memory() = 0;

  virtual std::unique_ptr<stream> make_stream() = 0;
  /// Its work-groups start before those that wait in other streams, if the device has priorities.
  virtual std::unique_ptr<stream> make_urgent_stream() { return make_stream(); }
  virtual std::unique_ptr<marker> make_marker(bool timed) = 0;

  /// Called once for each kernel, before its first launch or query, after core has checked the required
  /// aspects and sizes. Throws `errc::kernel_not_supported` if there is no code for this device.
  virtual std::unique_ptr<loaded_kernel> load(const abi::kernel_descriptor &kernel) = 0;
  /// Whether `load` has work to do for this kernel, but little enough to do it before it is needed.
  virtual bool loads_quickly(const abi::kernel_descriptor & /*kernel*/) { return false; }

  /// Whether the launch leaves so much of the device idle that another could run beside it.
  virtual bool leaves_room(const kernel_launch & /*launch*/) { return false; }
  /// False if other code in the process may use the device's driver. It would then notice launches that are
  /// held back, and memory that is kept.
  virtual bool has_driver_to_itself() { return true; }

  /// A device of `count` compute units from the `first`, if `max_sub_devices` allows any. It shares memory
  /// and loaded kernels with this one, and is its peer.
  virtual std::unique_ptr<device> make_sub_device(std::uint32_t /*first*/, std::uint32_t /*count*/) {
    return nullptr;
  }

  virtual hardware_facts describe_hardware() { return {}; }
  /// Null if kernels read images in software.
  virtual texture_unit *textures() { return nullptr; }

  // For another device of the platform, whose device memory this one's kernels are to use.
  virtual bool can_reach(device & /*peer*/, bool /*with_atomics*/) { return false; }
  virtual void set_access(device & /*peer*/, bool /*enabled*/) {}

  /// Makes the device current on this thread, for user code that calls the native API. `leave` takes the
  /// result, and restores what was current before.
  virtual void *enter() { return nullptr; }
  virtual void leave(void * /*previous*/) noexcept {}
  virtual void *native() { return nullptr; }
  virtual void *native_context() { return nullptr; }
  virtual bool owns_context(void * /*native*/) { return false; }
  /// A stream over the user's, which it never destroys. Null if that is not of this device.
  virtual std::unique_ptr<stream> adopt_stream(void * /*native*/) { return nullptr; }
  /// From there to the end of an allocation that the user made. Zero if it is not of this device.
  virtual std::size_t native_bytes(void * /*start*/) { return 0; }

  device_specs specs;
};

/// Its devices are each other's peers.
struct found_platform {
  std::string name;
  std::string version;
  std::vector<std::unique_ptr<device>> devices{};
  std::string vendor = "Falx";
};

/// What a backend finds. The user numbers its devices through all its platforms.
struct discovery {
  std::vector<found_platform> platforms;
  std::string why_none; ///< For the user, if there are no devices.
};

inline discovery one_platform(std::string name, std::unique_ptr<device> only) {
  discovery found;
  found.platforms.push_back({std::move(name), only->specs.version, {}});
  found.platforms.front().devices.push_back(std::move(only));
  return found;
}

} // namespace falx::runtime
