// The formats and samplers of images, and the host's routines that read and write their pixels.
#pragma once

#include <falx/abi/config.hpp>

#include <cstddef>

namespace sycl {

enum class image_format {
  r8g8b8a8_unorm,
  r16g16b16a16_unorm,
  r8g8b8a8_sint,
  r16g16b16a16_sint,
  r32b32g32a32_sint,
  r8g8b8a8_uint,
  r16g16b16a16_uint,
  r32b32g32a32_uint,
  r16b16g16a16_sfloat,
  r32g32b32a32_sfloat,
  b8g8r8a8_unorm,
};

enum class addressing_mode { mirrored_repeat, repeat, clamp_to_edge, clamp, none };
enum class filtering_mode { nearest, linear };
enum class coordinate_normalization_mode { normalized, unnormalized };

struct image_sampler {
  addressing_mode addressing;
  coordinate_normalization_mode coordinate;
  filtering_mode filtering;
};

} // namespace sycl

namespace falx::runtime {

/// Unlike a buffer's, an image's first dimension varies fastest. Dimensions that it lacks are of size 1.
struct image_layout {
  sycl::image_format format;
  sycl::image_sampler sampler;
  int dimensions;
  std::size_t extent[3];
  std::size_t stride[3]; ///< In bytes.
  std::size_t bytes;
};

/// A double holds every value of every channel exactly.
struct color {
  double &operator[](std::size_t component) noexcept { return components[component]; }
  double operator[](std::size_t component) const noexcept { return components[component]; }

  double components[4];
};

/// `pitch` has `dimensions - 1` values, or is null for a dense image. Throws if rows or slices would overlap.
FALX_EXPORT image_layout lay_out_image(sycl::image_format format, sycl::image_sampler sampler, int dimensions,
                                       const std::size_t *extent, const std::size_t *pitch);

/// Pixels outside the image read as zero and ignore writes.
FALX_EXPORT color read_pixel(const image_layout &layout, const void *pixels, const color &place) noexcept;
FALX_EXPORT void write_pixel(const image_layout &layout, void *pixels, const color &place,
                             const color &value) noexcept;
FALX_EXPORT color sample_pixel(const image_layout &layout, const void *pixels, const color &place) noexcept;

} // namespace falx::runtime
