// Reads, writes and samples the pixels of images on the host, by the rules of OpenCL.
#include <falx/abi/runtime/images.hpp>
#include <falx/api/basics/exception.hpp>
#include <falx/device/numbers/half.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>

namespace falx::runtime {
namespace {

template <class T, bool Normalized> struct channel {
  static double load(const std::byte *from) {
    T value;
    std::memcpy(static_cast<void *>(&value), from, sizeof value);
    if constexpr (Normalized)
      return static_cast<double>(value) / std::numeric_limits<T>::max();
    else
      return static_cast<double>(value);
  }

  static void store(std::byte *to, double value) {
    if constexpr (std::is_integral_v<T>) {
      constexpr double least = std::numeric_limits<T>::min(), most = std::numeric_limits<T>::max();
      value =
          std::isnan(value) ? 0 : std::clamp(std::nearbyint(Normalized ? value * most : value), least, most);
    }
    const T stored = static_cast<T>(value);
    std::memcpy(to, &stored, sizeof stored);
  }
};

struct format_rules {
  std::size_t channel_bytes;
  double (*load)(const std::byte *);
  void (*store)(std::byte *, double);
  std::array<int, 4> order; ///< Which component of a color each channel in memory holds.
};

template <class T, bool Normalized = false>
constexpr format_rules rules_for(std::array<int, 4> order = {0, 1, 2, 3}) {
  return {sizeof(T), channel<T, Normalized>::load, channel<T, Normalized>::store, order};
}

/// In the order of `sycl::image_format`.
constexpr format_rules formats[] = {
    rules_for<std::uint8_t, true>(),
    rules_for<std::uint16_t, true>(),
    rules_for<std::int8_t>(),
    rules_for<std::int16_t>(),
    rules_for<std::int32_t>(),
    rules_for<std::uint8_t>(),
    rules_for<std::uint16_t>(),
    rules_for<std::uint32_t>(),
    rules_for<sycl::half>(),
    rules_for<float>(),
    rules_for<std::uint8_t, true>({2, 1, 0, 3}),
};

const format_rules &rules_of(sycl::image_format format) { return formats[static_cast<int>(format)]; }

/// The offset of a pixel in bytes, or -1 if the image has none there.
std::ptrdiff_t locate(const image_layout &layout, const color &place) {
  std::size_t offset = 0;
  for (int d = 0; d < layout.dimensions; ++d) {
    if (!(place[d] >= 0 && place[d] < static_cast<double>(layout.extent[d])))
      return -1;
    offset += static_cast<std::size_t>(place[d]) * layout.stride[d];
  }
  return static_cast<std::ptrdiff_t>(offset);
}

/// Moves a whole coordinate into the image, if the mode says so.
double address(sycl::addressing_mode mode, double index, double extent) {
  const auto wrap = [index](double period) { return index - period * std::floor(index / period); };
  switch (mode) {
  case sycl::addressing_mode::mirrored_repeat:
    return std::min(wrap(2 * extent), 2 * extent - 1 - wrap(2 * extent));
  case sycl::addressing_mode::repeat:
    return wrap(extent);
  case sycl::addressing_mode::clamp_to_edge:
    return std::max(0.0, std::min(index, extent - 1));
  default:
    return index;
  }
}

} // namespace

image_layout lay_out_image(sycl::image_format format, sycl::image_sampler sampler, int dimensions,
                           const std::size_t *extent, const std::size_t *pitch) {
  image_layout layout{format, sampler, dimensions, {1, 1, 1}, {}, 4 * rules_of(format).channel_bytes};
  for (int d = 0; d < dimensions; ++d) {
    layout.extent[d] = extent[d];
    layout.stride[d] = d > 0 && pitch && pitch[d - 1] != 0 ? pitch[d - 1] : layout.bytes;
    if (layout.stride[d] < layout.bytes)
      throw sycl::exception(sycl::errc::invalid, "an image's pitch of " + std::to_string(layout.stride[d]) +
                                                     " bytes is less than the " +
                                                     std::to_string(layout.bytes) + " that its pixels take");
    if (__builtin_mul_overflow(layout.stride[d], extent[d], &layout.bytes))
      throw sycl::exception(sycl::errc::invalid, "the size of an image in bytes overflows std::size_t");
  }
  return layout;
}

color read_pixel(const image_layout &layout, const void *pixels, const color &place) noexcept {
  const format_rules &rules = rules_of(layout.format);
  color value{};
  if (const std::ptrdiff_t offset = locate(layout, place); offset >= 0)
    for (int c = 0; c < 4; ++c)
      value[rules.order[c]] =
          rules.load(static_cast<const std::byte *>(pixels) + offset + c * rules.channel_bytes);
  return value;
}

void write_pixel(const image_layout &layout, void *pixels, const color &place, const color &value) noexcept {
  const format_rules &rules = rules_of(layout.format);
  if (const std::ptrdiff_t offset = locate(layout, place); offset >= 0)
    for (int c = 0; c < 4; ++c)
      rules.store(static_cast<std::byte *>(pixels) + offset + c * rules.channel_bytes, value[rules.order[c]]);
}

color sample_pixel(const image_layout &layout, const void *pixels, const color &place) noexcept {
  const bool linear = layout.sampler.filtering == sycl::filtering_mode::linear;
  const bool normalized = layout.sampler.coordinate == sycl::coordinate_normalization_mode::normalized;
  color sum{};
  // Bit d of a corner picks the farther of the two pixels that a linear filter blends along dimension d.
  for (int corner = 0; corner < (linear ? 1 << layout.dimensions : 1); ++corner) {
    color index{};
    double weight = 1;
    for (int d = 0; d < layout.dimensions; ++d) {
      const auto extent = static_cast<double>(layout.extent[d]);
      const double position = place[d] * (normalized ? extent : 1) - (linear ? 0.5 : 0);
      const int farther = corner >> d & 1;
      const double fraction = position - std::floor(position);
      index[d] = address(layout.sampler.addressing, std::floor(position) + farther, extent);
      weight *= farther ? fraction : linear ? 1 - fraction : 1;
    }
    const color value = read_pixel(layout, pixels, index);
    for (int c = 0; c < 4 && weight != 0; ++c)
      sum[c] += weight * value[c];
  }
  return sum;
}

} // namespace falx::runtime
