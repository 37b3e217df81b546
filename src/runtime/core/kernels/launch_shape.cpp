#include <falx/abi/runtime/launch_shape.hpp>

#include "core/devices/platform.hpp"
#include "core/support/arithmetic.hpp"
#include "core/support/settings.hpp"

#include <falx/api/basics/exception.hpp>

#include <algorithm>
#include <atomic>
#include <cinttypes>

namespace falx::runtime {
namespace {

/// Enough for stealing to even out the threads of a CPU.
constexpr std::uint64_t cpu_groups_per_thread = 8;
/// A GPU's compute units differ in their speed, so a long reduction has more groups than run at once.
constexpr std::uint64_t most_gpu_waves = 8, least_trips_of_a_wave = 32;
/// Beyond this, merging the partial results of an array costs more than further groups gain.
constexpr std::size_t partials_budget = std::size_t{32} << 20;

constinit std::atomic<bool> group_ids_exposed = false;

std::uint64_t total_of(const abi::geometry &shape) {
  std::uint64_t total = 0;
  if (std::ranges::count(shape.count, 0) == 0 &&
      (__builtin_mul_overflow(shape.count[0], shape.count[1], &total) ||
       __builtin_mul_overflow(total, shape.count[2], &total) || total > INT64_MAX))
    fail(sycl::errc::nd_range,
         "a reduction over %" PRIu64 " x %" PRIu64 " x %" PRIu64 " has too many work-items to count",
         shape.count[2], shape.count[1], shape.count[0]);
  return total;
}

/// That is Falx's own device, or a driver's.
bool is_any_cpu(const device_state &device) {
  return shape_of(device).is_cpu || device.specs.aspects.contains(sycl::aspect::cpu);
}

std::uint64_t gpu_groups(std::uint64_t resident, std::uint64_t trips) {
  return resident * std::clamp<std::uint64_t>(trips / resident / least_trips_of_a_wave, 1, most_gpu_waves);
}

/// Shares are multiples of `unit`. There is always a group, because even an empty reduction has a result.
work_split split(device_state &device, abi::kernel_descriptor &kernel, const abi::geometry &shape,
                 std::uint64_t unit, std::size_t row_bytes) {
  const device_shape specs = shape_of(device);
  const std::uint64_t total = total_of(shape);
  const std::uint64_t size = std::uint64_t{shape.local[0]} * shape.local[1] * shape.local[2];
  const std::uint32_t wanted_share = device.specs.reduction_share;
  const std::uint64_t useful =
      wanted_share != 0
          ? std::max<std::uint64_t>(total / wanted_share, cpu_groups_per_thread * specs.compute_units)
      : is_any_cpu(device)
          ? cpu_groups_per_thread * specs.compute_units
          : gpu_groups(resident_groups(device, kernel, std::min<std::uint64_t>(size, specs.max_group_size),
                                       shape.local_bytes),
                       total / unit);
  const std::uint64_t most = std::clamp<std::uint64_t>(partials_budget / (row_bytes + 1), 1, useful);
  const std::uint64_t share = std::max<std::uint64_t>(divide_up(divide_up(total, unit), most), 1) * unit;
  const std::uint64_t groups = std::max<std::uint64_t>(divide_up(total, share), 1);
  return {total, groups, share, static_cast<std::uint32_t>(size)};
}

} // namespace

void reject_nd_range(int dimension, std::size_t global, std::size_t local) {
  fail(sycl::errc::nd_range, "the local size %zu does not divide the global size %zu in dimension %d; %s",
       local, global, dimension,
       local == 0 ? "it must be at least 1"
                  : "round the global size up, and skip the extra items in the kernel");
}

void settle_hierarchical_size(command_group &cg, abi::kernel_descriptor &kernel, bool given,
                              std::uint64_t (&local)[abi::axes]) {
  limits_of(device_of(cg), kernel); // Throws if the device cannot meet the attributes at all.
  const std::uint64_t most = shape_of(device_of(cg)).max_group_size;
  const std::uint32_t *required = kernel.compiled ? kernel.compiled->asks.required_local : nullptr;
  if (required && required[0] != 0) {
    for (int axis = 0; axis < kernel.dimensions; ++axis) {
      if (given && local[axis] != required[axis])
        fail(sycl::errc::nd_range,
             "the work-group size is %" PRIu64 " in dimension %d, but reqd_work_group_size of %s says %u",
             local[axis], kernel.dimensions - 1 - axis, display_name(kernel).c_str(), required[axis]);
      local[axis] = required[axis];
    }
  }
  if (std::ranges::max(local) > most || local[0] * local[1] * local[2] > most)
    fail(sycl::errc::nd_range,
         "a work-group of %" PRIu64 " x %" PRIu64 " x %" PRIu64
         " items is too large; the device allows %" PRIu64,
         local[2], local[1], local[0], most);
}

work_split split_items(command_group &cg, abi::kernel_descriptor &kernel, abi::geometry shape,
                       std::size_t row_bytes) {
  device_state &device = device_of(cg);
  const kernel_limits &limits = limits_of(device, kernel);
  shape.local[0] = is_any_cpu(device) ? limits.sub_group_size : abi::range_block_size;
  return split(device, kernel, shape, shape.local[0], row_bytes);
}

work_split split_groups(command_group &cg, abi::kernel_descriptor &kernel, abi::geometry shape,
                        std::size_t row_bytes) {
  static const bool folds = enabled("fold-groups");
  const std::uint64_t total = total_of(shape);
  if (total == 0 || (folds && !kernel.is_cooperative && !group_ids_exposed.load(std::memory_order_relaxed)))
    return split(device_of(cg), kernel, shape, 1, row_bytes);
  if (total > UINT32_MAX)
    fail(sycl::errc::nd_range, "a reduction over %" PRIu64 " work-groups has too many; use larger ones",
         total);
  return {total, total, 1, shape.local[0] * shape.local[1] * shape.local[2]};
}

bool expose_group_ids() noexcept {
  group_ids_exposed = true;
  return true;
}

} // namespace falx::runtime
