// Accessors to images. Those for kernels compile, and throw when they are constructed.
#pragma once

#include <falx/abi/runtime/images.hpp>
#include <falx/api/memory/buffer_accessor.hpp>
#include <falx/device/vector/vec.hpp>

namespace sycl {

using image_allocator = buffer_allocator<std::byte>;

template <int Dimensions = 1, class AllocatorT = image_allocator> class unsampled_image;
template <int Dimensions = 1, class AllocatorT = image_allocator> class sampled_image;

} // namespace sycl

namespace falx::detail {

template <int Dimensions, class Allocator> class image_base;

constexpr sycl::target as_target(sycl::image_target target) {
  return target == sycl::image_target::device ? sycl::target::device : sycl::target::host_task;
}

template <class T, int Dimensions, sycl::access_mode Mode, sycl::target Target> class image_accessor {
  using region = region_for<1, Target>;

public:
  using value_type = mode_element_t<T, Mode>;
  using reference = value_type &;
  using const_reference = const T &;

  FALX_HD std::size_t size() const noexcept {
    return layout_.extent[0] * layout_.extent[1] * layout_.extent[2];
  }

  FALX_HD friend bool operator==(const image_accessor &a, const image_accessor &b) noexcept {
    return a.state_.identity() == b.state_.identity();
  }
  FALX_HD friend bool operator!=(const image_accessor &a, const image_accessor &b) noexcept {
    return !(a == b);
  }

  template <class Property> bool has_property() const noexcept {
    return state_.properties().template has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return state_.properties().template get_property<Property>();
  }

  template <class Coordinates> FALX_HD T read(const Coordinates &place) const noexcept {
    static_assert(Mode != sycl::access_mode::write, "this image accessor only writes");
    T value;
    if (!primitive::in_image()) {
      const auto fetch = is_sampled_ ? runtime::sample_pixel : runtime::read_pixel;
      const runtime::color pixel = fetch(layout_, state_.data(), widen(place));
      for (int c = 0; c < 4; ++c)
        value[c] = static_cast<typename T::element_type>(pixel[c]);
    }
    return value;
  }

  template <class Coordinates> FALX_HD void write(const Coordinates &place, const T &value) const {
    static_assert(Mode != sycl::access_mode::read, "this image accessor only reads");
    if (!primitive::in_image())
      runtime::write_pixel(layout_, state_.data(), widen(place), widen(value));
  }

protected:
  friend struct access;
  template <class, int, sycl::access_mode, sycl::target> friend class image_accessor;

  template <class Allocator>
  image_accessor(image_base<Dimensions, Allocator> &image, bool is_sampled,
                 [[maybe_unused]] sycl::handler *cgh, const sycl::property_list &list)
      : state_(*access::state(image), image.byte_size(), image.byte_size(), 0, 1,
               access_flags(Mode, list, true) | buffer_use::on_host),
        layout_(image.layout_), is_sampled_(is_sampled) {
    if constexpr (Target == sycl::target::host_buffer)
      state_.hold();
    else if constexpr (Target == sycl::target::host_task)
      state_.join(group_of(*cgh));
    else
      runtime::fail(sycl::errc::feature_not_supported,
                    "no device has aspect::image, so a kernel cannot access an image; use a buffer");
  }

  template <sycl::access_mode From>
  FALX_HD explicit image_accessor(const image_accessor<T, Dimensions, From, Target> &other)
      : state_(other.state_), layout_(other.layout_), is_sampled_(other.is_sampled_) {}

private:
  template <class Value> static runtime::color widen(const Value &value) noexcept {
    runtime::color wide{};
    if constexpr (std::is_arithmetic_v<Value>)
      wide[0] = static_cast<double>(value);
    else
      for (std::size_t c = 0; c < value.size(); ++c)
        wide[c] = static_cast<double>(value[static_cast<int>(c)]);
    return wide;
  }

  region state_;
  runtime::image_layout layout_;
  bool is_sampled_;
};

} // namespace falx::detail

namespace sycl {

template <class DataT, int Dimensions, access_mode AccessMode,
          image_target AccessTarget = image_target::device>
class unsampled_image_accessor
    : public falx::detail::image_accessor<std::remove_const_t<DataT>, Dimensions, AccessMode,
                                          falx::detail::as_target(AccessTarget)> {
  using base = typename unsampled_image_accessor::image_accessor;

public:
  template <class Allocator>
  unsampled_image_accessor(unsampled_image<Dimensions, Allocator> &image, handler &cgh,
                           const property_list &list = {})
      : base(image, false, &cgh, list) {}

  template <class U, access_mode Mode, falx::detail::if_converts<U, Mode, DataT, AccessMode> = 0>
  FALX_HD unsampled_image_accessor(const unsampled_image_accessor<U, Dimensions, Mode, AccessTarget> &other)
      : base(other) {}
};

template <class DataT, int Dimensions = 1, access_mode AccessMode = falx::detail::default_mode<DataT>>
class host_unsampled_image_accessor
    : public falx::detail::image_accessor<std::remove_const_t<DataT>, Dimensions, AccessMode,
                                          target::host_buffer> {
  using base = typename host_unsampled_image_accessor::image_accessor;

public:
  template <class Allocator>
  host_unsampled_image_accessor(unsampled_image<Dimensions, Allocator> &image, const property_list &list = {})
      : base(image, false, nullptr, list) {}

  template <class U, access_mode Mode, falx::detail::if_converts<U, Mode, DataT, AccessMode> = 0>
  host_unsampled_image_accessor(const host_unsampled_image_accessor<U, Dimensions, Mode> &other)
      : base(other) {}
};

template <class DataT, int Dimensions, image_target AccessTarget = image_target::device>
class sampled_image_accessor
    : public falx::detail::image_accessor<std::remove_const_t<DataT>, Dimensions, access_mode::read,
                                          falx::detail::as_target(AccessTarget)> {
  using base = typename sampled_image_accessor::image_accessor;

public:
  template <class Allocator>
  sampled_image_accessor(sampled_image<Dimensions, Allocator> &image, handler &cgh,
                         const property_list &list = {})
      : base(image, true, &cgh, list) {}

  template <class U, std::enable_if_t<std::is_same_v<const U, const DataT>, int> = 0>
  FALX_HD sampled_image_accessor(const sampled_image_accessor<U, Dimensions, AccessTarget> &other)
      : base(other) {}
};

template <class DataT, int Dimensions>
class host_sampled_image_accessor
    : public falx::detail::image_accessor<std::remove_const_t<DataT>, Dimensions, access_mode::read,
                                          target::host_buffer> {
  using base = typename host_sampled_image_accessor::image_accessor;

public:
  template <class Allocator>
  host_sampled_image_accessor(sampled_image<Dimensions, Allocator> &image, const property_list &list = {})
      : base(image, true, nullptr, list) {}

  template <class U, std::enable_if_t<std::is_same_v<const U, const DataT>, int> = 0>
  host_sampled_image_accessor(const host_sampled_image_accessor<U, Dimensions> &other) : base(other) {}
};

template <class T, int Dimensions, access_mode Mode, image_target Target>
struct is_property_of<property::no_init, unsampled_image_accessor<T, Dimensions, Mode, Target>>
    : std::true_type {};
template <class T, int Dimensions, access_mode Mode>
struct is_property_of<property::no_init, host_unsampled_image_accessor<T, Dimensions, Mode>>
    : std::true_type {};

} // namespace sycl

template <class T, int Dimensions, sycl::access_mode Mode, sycl::image_target Target>
struct std::hash<sycl::unsampled_image_accessor<T, Dimensions, Mode, Target>> : falx::detail::accessor_hash {
};
template <class T, int Dimensions, sycl::access_mode Mode>
struct std::hash<sycl::host_unsampled_image_accessor<T, Dimensions, Mode>> : falx::detail::accessor_hash {};
template <class T, int Dimensions, sycl::image_target Target>
struct std::hash<sycl::sampled_image_accessor<T, Dimensions, Target>> : falx::detail::accessor_hash {};
template <class T, int Dimensions>
struct std::hash<sycl::host_sampled_image_accessor<T, Dimensions>> : falx::detail::accessor_hash {};
