// The handles through which kernels use bindless images.
#include "core/devices/platform.hpp"
#include "core/images/memory.hpp"
#include "core/memory/allocations.hpp"
#include "core/schedule/timeline.hpp"
#include "core/support/immortal.hpp"

#include <algorithm>
#include <mutex>
#include <set>

namespace falx::runtime {
namespace {

struct open_handles {
  std::mutex mutex;
  /// A texture unit may number its sampled and its unsampled images apart.
  std::set<std::tuple<const device_state *, std::uint64_t, bool>> all;
};

[[noreturn]] void refuse_image(const device_state &device, const abi::image_shape &shape,
                               const std::string &why) {
  fail(sycl::errc::runtime, "'%s' cannot make an image of %s pixels: %s", device.specs.name.c_str(),
       spelled(shape).c_str(), why.c_str());
}

pixel_place place_in_usm(const device_state &device, const image_pixels &pixels,
                         const abi::image_shape &shape) {
  const image_limits &limits = image_limits_of(device);
  const std::size_t row_bytes = shape.width * abi::pixel_bytes(shape), rows = extent_of(shape)[1];
  const std::size_t pitch = shape.height == 0 || pixels.row_pitch == 0 ? row_bytes : pixels.row_pitch;
  // Kernels that sample in software need only each channel to be aligned.
  const bool is_strict = device.backend->textures() != nullptr;
  const std::size_t pitch_alignment = is_strict ? limits.pitch_alignment : abi::bytes_of(shape.channel_type);
  const std::size_t start_alignment = is_strict ? limits.start_alignment : abi::bytes_of(shape.channel_type);
  const auto refuse = [&](const std::string &why) {
    refuse_image(device, shape, why + "; use pitched_alloc_device");
  };
  if (shape.height != 0 &&
      (pitch < row_bytes || pitch > limits.usm_pitch_bytes || pitch % pitch_alignment != 0))
    refuse("its pitch of " + std::to_string(pitch) + " bytes must be a multiple of " +
           std::to_string(pitch_alignment) + " between " + std::to_string(row_bytes) + " and " +
           std::to_string(limits.usm_pitch_bytes));
  const allocation found = find_allocation(pixels.start);
  if (!found.context)
    refuse("its memory is no USM");
  const std::size_t bytes = (rows - 1) * pitch + row_bytes;
  if (const std::size_t room = found.start + found.bytes - static_cast<const std::byte *>(pixels.start);
      bytes > room)
    refuse("it takes " + std::to_string(bytes) + " bytes, and its allocation has " + std::to_string(room));
  if (reinterpret_cast<std::uintptr_t>(pixels.start) % start_alignment != 0)
    refuse("its address must be a multiple of " + std::to_string(start_alignment));
  return {nullptr, pixels.start, pitch, rows};
}

pixel_place place_of(const image_memory &memory) {
  return {memory.array.get(), memory.rows, memory.shape.width * abi::pixel_bytes(memory.shape),
          extent_of(memory.shape)[1]};
}

abi::image_view view_of(const pixel_place &pixels, const abi::image_shape &shape,
                        const abi::sampler &sampler) {
  abi::image_view view{static_cast<std::byte *>(const_cast<void *>(pixels.start)),
                       {abi::pixel_bytes(shape), pixels.row_pitch, pixels.row_pitch * pixels.rows},
                       {},
                       shape.channel_type,
                       shape.num_channels,
                       sampler};
  std::ranges::copy(extent_of(shape), view.extent);
  return view;
}

std::uint64_t open_in_software(device_state &device, const image_memory *memory, const pixel_place &pixels,
                               const abi::image_shape &shape, const abi::sampler &sampler) {
  const std::size_t bytes = shape.num_levels * sizeof(abi::image_view);
  // The pixels may be in a native context of the user's, whose kernels can reach no other's memory.
  device_state *home = find_allocation(pixels.start).device;
  auto *views = reinterpret_cast<abi::image_view *>(allocate(home, memory_kind::host, bytes, 64));
  if (!views)
    refuse_image(device, shape, "there is no memory left");
  views[0] = view_of(pixels, shape, sampler);
  for (unsigned level = 1; level < shape.num_levels; ++level) {
    const image_memory &smaller = *memory->levels[level];
    views[level] = view_of(place_of(smaller), shape_of_level(shape, level), sampler);
  }
  return reinterpret_cast<std::uintptr_t>(views);
}

/// Programs pass the descriptor once more. It may differ in what the bits mean, but not in how many there
/// are.
void check_agreement(const image_memory &memory, const abi::image_shape &shape) {
  const abi::image_shape &own = memory.shape;
  if (extent_of(own) != extent_of(shape) || own.num_channels != shape.num_channels ||
      abi::pixel_bytes(own) != abi::pixel_bytes(shape) || own.num_levels != shape.num_levels ||
      abi::is_floating(own.channel_type) != abi::is_floating(shape.channel_type) ||
      abi::is_signed_integer(own.channel_type) != abi::is_signed_integer(shape.channel_type))
    refuse_image(memory.device, shape,
                 "its memory was allocated with another descriptor, for " + spelled(own) + " pixels of " +
                     std::to_string(abi::pixel_bytes(own)) + " bytes");
}

} // namespace

std::uint64_t open_image(device_state &device, const image_pixels &pixels, const abi::image_shape &shape,
                         const abi::sampler *sampler) {
  check_image(shape);
  const bool in_usm = pixels.start != nullptr;
  if (const std::string why = why_unsupported(device, shape, in_usm, sampler != nullptr); !why.empty())
    refuse_image(device, shape, why);
  if (!in_usm)
    check_agreement(live_image(pixels.memory, &device), shape);
  const pixel_place place = in_usm ? place_in_usm(device, pixels, shape) : place_of(*pixels.memory);
  const abi::sampler rules = settled(sampler ? *sampler : abi::sampler(), shape);

  texture_unit *unit = device.backend->textures();
  const std::uint64_t handle = unit ? unit->open(place, shape, sampler ? &rules : nullptr)
                                    : open_in_software(device, pixels.memory, place, shape, rules);
  auto &handles = immortal<open_handles>();
  const std::scoped_lock lock(handles.mutex);
  handles.all.emplace(&device.root(), handle, sampler != nullptr);
  return handle;
}

void close_image(device_state &device, std::uint64_t handle, bool sampled) {
  {
    auto &handles = immortal<open_handles>();
    const std::scoped_lock lock(handles.mutex);
    if (handles.all.erase({&device.root(), handle, sampled}) == 0)
      fail(sycl::errc::invalid, "the image handle %#zx is not of '%s', or has been destroyed already", handle,
           device.specs.name.c_str());
  }
  texture_unit *unit = device.backend->textures();
  auto *views = reinterpret_cast<void *>(handle);
  drain_timelines(&(unit ? &device : find_allocation(views).device)->platform);
  unit ? unit->close(handle, sampled) : deallocate(views);
}

} // namespace falx::runtime
