#include "core/images/memory.hpp"

#include "core/devices/platform.hpp"
#include "core/memory/usm.hpp"
#include "core/schedule/event.hpp"
#include "core/schedule/timeline.hpp"
#include "core/support/immortal.hpp"

#include <mutex>
#include <unordered_set>

namespace falx::runtime {
namespace {

/// The levels of mipmaps are among them.
struct live_images {
  std::mutex mutex;
  std::unordered_set<const image_memory *> all;
};

void set_live(const image_memory &memory, bool is_live) {
  auto &images = immortal<live_images>();
  const std::scoped_lock lock(images.mutex);
  const auto set = [&](const image_memory *one) {
    is_live ? void(images.all.insert(one)) : void(images.all.erase(one));
  };
  set(&memory);
  for (const std::unique_ptr<image_memory> &level : memory.levels)
    set(level.get());
}

std::size_t dense_bytes(const abi::image_shape &shape) {
  const auto extent = extent_of(shape);
  return array_bytes(extent.data(), extent.size(), abi::pixel_bytes(shape));
}

void give_rows(image_memory &memory, context_state &context) {
  constexpr std::size_t alignment = 64;
  std::size_t bytes = dense_bytes(memory.shape);
  if (bytes <= memory.device.specs.memory_bytes) {
    for (std::size_t level = 1; level < memory.levels.size(); ++level)
      bytes += dense_bytes(memory.levels[level]->shape);
    memory.rows = static_cast<std::byte *>(
        allocate_usm(context.worker_for(memory.device), memory_kind::device, bytes, alignment, context));
  }
  if (!memory.rows)
    fail(sycl::errc::memory_allocation, "'%s' has no room for an image of %s pixels, which takes %zu bytes",
         memory.device.specs.name.c_str(), spelled(memory.shape).c_str(), bytes);
  std::byte *next = memory.rows;
  for (const std::unique_ptr<image_memory> &level : memory.levels)
    level->rows = std::exchange(next, next + dense_bytes(level->shape));
}

} // namespace

image_memory &live_image(image_memory *memory, device_state *device) {
  auto &images = immortal<live_images>();
  const std::scoped_lock lock(images.mutex);
  if (!images.all.contains(memory))
    fail(sycl::errc::invalid, "the image_mem_handle %p is of no image, or of one that has been freed",
         static_cast<void *>(memory));
  if (device && &device->original->root() != &memory->device.root())
    fail(sycl::errc::invalid, "an image that was allocated on '%s' cannot be used on another device, '%s'",
         memory->device.specs.name.c_str(), device->specs.name.c_str());
  return *memory;
}

image_memory *allocate_image(device_state &device, context_state &context, const abi::image_shape &shape) {
  check_image(shape);
  if (const std::string why = why_unsupported(device, shape, false, true); !why.empty())
    fail(sycl::errc::memory_allocation, "'%s' cannot have an image of %s pixels: %s",
         device.specs.name.c_str(), spelled(shape).c_str(), why.c_str());
  auto memory = std::make_unique<image_memory>(image_memory{device, shape});
  if (texture_unit *unit = device.backend->textures())
    memory->array = unit->allocate(shape);
  for (unsigned level = 0; shape.type == abi::image_type::mipmap && level < shape.num_levels; ++level)
    memory->levels.push_back(std::make_unique<image_memory>(
        image_memory{.device = device,
                     .shape = shape_of_level(shape, level),
                     .array = memory->array ? memory->array->level(level) : nullptr,
                     .is_level = true}));
  if (!memory->array)
    give_rows(*memory, context);
  set_live(*memory, true);
  return memory.release();
}

void free_image(image_memory *memory) {
  if (!memory)
    return;
  if (live_image(memory).is_level)
    fail(sycl::errc::invalid, "a level of a mipmap cannot be freed by itself; free the mipmap");
  const std::unique_ptr<image_memory> owner(memory);
  set_live(*memory, false);
  drain_timelines(&memory->device.platform);
  free_usm(memory->rows);
}

abi::image_shape shape_of_image(image_memory *memory) { return live_image(memory).shape; }

image_memory *level_of_image(image_memory *memory, unsigned level) {
  shape_of_level(live_image(memory).shape, level); // Throws unless there is such a level.
  return memory->levels[level].get();
}

} // namespace falx::runtime
