// What a GPU backend supplies, beyond core's `device`. The rest of this folder then chooses and loads images,
// picks the variant of each launch, arranges its grid, and packs allocations.
//
// The limits are data. `device_specs` has those that SYCL can ask for: `max_local` bounds a block,
// `max_groups` a grid, and the first of `sub_group_sizes` is the number of lanes. `traits` has the others.
#pragma once

#include "backends/gpu_common/slabs.hpp"
#include "backends/gpu_common/staging.hpp"
#include "core/devices/backend.hpp"

#include <map>
#include <mutex>

namespace falx::runtime::gpu {

struct traits {
  std::uint32_t largest_closure_parameter; ///< A larger closure is passed by its address on the device.
  std::size_t allocation_alignment;        ///< What the driver gives without being asked.
  std::size_t allocation_granule;          ///< The driver rounds a large allocation up to this.
  const char *variant_setting;             ///< The environment variable that forces one variant.
  std::uint32_t range_block_size = abi::range_block_size; ///< A power of two, for the plain variants.
  /// If set, a reshaped variant that is not forced runs only work-groups whose rows are at most this long.
  std::optional<std::uint32_t> longest_reshaped_row{};
  bool limits_blocks_by_kernel = false;    ///< Even the general variant may not take the largest block.
  bool keeps_blocks_resident = true;       ///< `function::resident_blocks` is a promise, and no estimate.
  bool prefers_long_rows = false;          ///< A block of a range kernel takes as much of one row as it can.
  bool has_image_for_each_variant = false; ///< Otherwise the variants for one architecture share theirs.
};

/// The driver's handle of one variant.
class function {
public:
  virtual ~function() = default;

  /// How many such blocks one compute unit runs at once. Their size is within the limits.
  virtual std::uint32_t resident_blocks(std::uint32_t threads, std::uint32_t local_bytes) = 0;

  const std::uint64_t serial = ++made_; ///< Unlike its address, this is never used again.
  std::uint32_t max_threads = 0;
  std::uint32_t stack_bytes = 0;
  std::uint32_t declared_bytes = 0; ///< Of local memory that the variant's `fixed_bytes` leaves out.

private:
  static inline std::atomic<std::uint64_t> made_{0};
};

/// An image that the driver has loaded. Destroying it unloads it.
class module {
public:
  virtual ~module() = default;

  /// Called once for each variant that is used. The function may take all of the device's local memory.
  virtual std::unique_ptr<function> find(const abi::variant &code) = 0;

  /// The vendor's compiler built it. Its facts are then limits, and not the price of a faster variant.
  bool is_foreign = false;
};

enum class image_fit {
  none,
  needs_compiling, ///< Loading it takes the driver's compiler.
  ready,           ///< It is machine code.
};

class device : public runtime::device {
public:
  explicit device(const gpu::traits &given) : traits(given) {}

  void *allocate(memory_kind kind, std::size_t bytes, std::size_t alignment) final;
  void free(memory_kind kind, void *start, std::size_t bytes) noexcept final;
  std::unique_ptr<loaded_kernel> load(const abi::kernel_descriptor &kernel) final;
  bool loads_quickly(const abi::kernel_descriptor &kernel) final;
  bool leaves_room(const kernel_launch &launch) final;

  /// Null if there is no room.
  virtual void *allocate_from_driver(memory_kind kind, std::size_t bytes) = 0;
  virtual void free_to_driver(memory_kind kind, void *start) noexcept = 0;
  /// Whether the driver knows nothing of the memory, which is then the ordinary kind of the host.
  virtual bool is_pageable(const void *address) = 0;

  /// How the image that holds `code` suits this device.
  virtual image_fit fit_of(const abi::variant &code) const = 0;
  /// Loads the image that holds `code`. If the driver refuses it and the kernel `has_other_image` for this
  /// device, the result is null; otherwise a failure throws.
  virtual std::unique_ptr<module> load_image(const abi::kernel_descriptor &kernel, const abi::variant &code,
                                             bool has_other_image) = 0;
  /// What `--falx-targets` calls this device.
  virtual std::string target_name() const = 0;
  /// The size of sub-group that a kernel asks of this device, or zero.
  virtual std::uint32_t required_lanes(const abi::attributes &asks) const {
    return asks.required_sub_group_size;
  }
  /// Where a kernel finds one of core's cells for stops, once an image that can stop has been loaded.
  virtual std::uint64_t *address_of_stop_cell(std::uint64_t *cell) const { return cell; }

  std::uint32_t lanes() const { return static_cast<std::uint32_t>(specs.sub_group_sizes.front()); }

  const gpu::traits traits;
  staging copier{*this};

private:
  slabs slabs_{*this, traits.allocation_granule};
  std::mutex mutex_;
  std::map<void *, void *> over_aligned_; ///< From the address given out to the driver's.
};

} // namespace falx::runtime::gpu
