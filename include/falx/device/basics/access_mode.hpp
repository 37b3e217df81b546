// How and where an accessor reaches memory: the modes, the targets, and the tags that deduce them.
#pragma once

namespace sycl {

enum class access_mode { read, write, read_write, discard_write, discard_read_write, atomic };

enum class target {
  device,
  host_task,
  constant_buffer,
  local,
  host_buffer,
  image, // SYCL 2020 removed the accessors of these three, but generic code still names them.
  host_image,
  image_array,
  global_buffer = device,
};

enum class image_target { device, host_task };

namespace access {

using mode = access_mode;
using sycl::target;

enum class placeholder { false_t, true_t };
enum class fence_space : char { local_space, global_space, global_and_local };

} // namespace access

template <access_mode Mode> struct mode_tag_t {
  explicit mode_tag_t() = default;
};

template <access_mode Mode, target Target> struct mode_target_tag_t {
  explicit mode_target_tag_t() = default;
};

inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_target_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::write, target::host_task> write_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read_write, target::host_task> read_write_host_task{};

} // namespace sycl
