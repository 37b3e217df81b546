// What `accessor` and `host_accessor` share: their constructors, and the tags that deduce their types.
#pragma once

#include <falx/api/commands/handler.hpp>
#include <falx/api/memory/buffer_region.hpp>
#include <falx/device/memory/atomic_elements.hpp>

namespace falx::detail {

template <class T> struct same {
  using type = T;
};
/// Keeps a parameter out of template argument deduction.
template <class T> using given = typename same<T>::type;

template <class Tag> struct tag_traits {};
template <sycl::access_mode Mode, sycl::target Target>
struct tag_traits<sycl::mode_target_tag_t<Mode, Target>> {
  static constexpr sycl::access_mode mode = Mode;
  static constexpr sycl::target target = Target;
};
template <sycl::access_mode Mode>
struct tag_traits<sycl::mode_tag_t<Mode>> : tag_traits<sycl::mode_target_tag_t<Mode, sycl::target::device>> {
};

// Parameters that convert from any fitting tag and any fitting buffer, so that no constructor is a template.

template <sycl::access_mode Mode, sycl::target Target> struct tag_parameter {
  tag_parameter(sycl::mode_tag_t<Mode> /*tag*/) {}
  tag_parameter(sycl::mode_target_tag_t<Mode, Target> /*tag*/) {}
};

/// `T` is const for an accessor that only reads.
template <class T, int Dimensions> struct buffer_parameter {
  template <class U, class Allocator,
            std::enable_if_t<std::is_same_v<U, T> || std::is_same_v<const U, T>, int> = 0>
  buffer_parameter(sycl::buffer<U, Dimensions, Allocator> &buffer)
      : bytes(*access::state(buffer)), whole(buffer.get_range()) {}

  const runtime::storage &bytes;
  sycl::range<Dimensions> whole;
};

/// The flags of a new accessor. `entire` says that it covers its buffer.
inline std::uint64_t access_flags(sycl::access_mode mode, const sycl::property_list &properties,
                                  bool entire) {
  using sycl::access_mode;
  const bool no_init = properties.has_property<sycl::property::no_init>();
  if (mode == access_mode::read && no_init)
    runtime::fail(sycl::errc::invalid, "an accessor that only reads cannot have the property no_init");
  std::uint64_t flags = 0;
  if (mode != access_mode::read)
    flags |= buffer_use::writes;
  if (no_init)
    flags |= buffer_use::no_init;
  if (entire && (no_init || mode == access_mode::discard_write || mode == access_mode::discard_read_write))
    flags |= buffer_use::discards;
  return flags;
}

template <int Dimensions, sycl::target Target>
using region_for =
    std::conditional_t<Target == sycl::target::host_buffer, held_region<(Dimensions > 0 ? Dimensions : 1)>,
                       buffer_region<(Dimensions > 0 ? Dimensions : 1)>>;

/// An accessor may gain or lose the `const` of its elements, and may give up writing.
template <class From, sycl::access_mode FromMode, class To, sycl::access_mode ToMode>
using if_converts = std::enable_if_t<std::is_same_v<const From, const To> &&
                                         (FromMode == ToMode || (FromMode == sycl::access_mode::read_write &&
                                                                 ToMode == sycl::access_mode::read)),
                                     int>;

/// `T` is never const: the mode alone says whether the elements are.
template <class T, int Dimensions, sycl::access_mode Mode, sycl::target Target>
class buffer_accessor
    : public elements_for<T, Dimensions, Mode, region_for<Dimensions, Target>, sycl::addrspace_global> {
  using region = region_for<Dimensions, Target>;
  using base = elements_for<T, Dimensions, Mode, region, sycl::addrspace_global>;
  using source = buffer_parameter<mode_element_t<T, Mode>, region::dimensions>;
  using range = sycl::range<region::dimensions>;
  using id = sycl::id<region::dimensions>;
  using tag = tag_parameter<Mode, Target>;
  using properties = sycl::property_list;

public:
  buffer_accessor() = default;

  /// Not a `source`, so that a buffer converts to an accessor in one step.
  template <class U, class Allocator>
  buffer_accessor(sycl::buffer<U, region::dimensions, Allocator> &buffer)
      : buffer_accessor(buffer, properties{}) {}

  buffer_accessor(source buffer, const properties &list) : buffer_accessor(buffer, all(buffer), id{}, list) {}
  buffer_accessor(source buffer, tag, const properties &list = {}) : buffer_accessor(buffer, list) {}
  buffer_accessor(source buffer, range extent, const properties &list = {})
      : buffer_accessor(buffer, extent, id{}, list) {}
  buffer_accessor(source buffer, range extent, tag, const properties &list = {})
      : buffer_accessor(buffer, extent, id{}, list) {}
  buffer_accessor(source buffer, range extent, id offset, tag, const properties &list = {})
      : buffer_accessor(buffer, extent, offset, list) {}
  buffer_accessor(source buffer, range extent, id offset, const properties &list = {})
      : base(select(buffer, extent, offset, list)) {
    if constexpr (Target == sycl::target::host_buffer)
      this->state_.hold();
    else
      this->state_.become_placeholder();
  }

  buffer_accessor(source buffer, sycl::handler &cgh, const properties &list = {})
      : buffer_accessor(buffer, cgh, all(buffer), id{}, list) {}
  buffer_accessor(source buffer, sycl::handler &cgh, tag, const properties &list = {})
      : buffer_accessor(buffer, cgh, list) {}
  buffer_accessor(source buffer, sycl::handler &cgh, range extent, const properties &list = {})
      : buffer_accessor(buffer, cgh, extent, id{}, list) {}
  buffer_accessor(source buffer, sycl::handler &cgh, range extent, tag, const properties &list = {})
      : buffer_accessor(buffer, cgh, extent, id{}, list) {}
  buffer_accessor(source buffer, sycl::handler &cgh, range extent, id offset, tag,
                  const properties &list = {})
      : buffer_accessor(buffer, cgh, extent, offset, list) {}
  buffer_accessor(source buffer, sycl::handler &cgh, range extent, id offset, const properties &list = {})
      : base(joined(select(buffer, extent, offset, list), cgh)) {
    static_assert(Target != sycl::target::host_buffer,
                  "a host accessor takes no handler; in a host task use an accessor with target::host_task");
  }

  FALX_HD id get_offset() const noexcept { return this->state_.offset(); }

  template <class Property> bool has_property() const noexcept {
    return this->state_.properties().template has_property<Property>();
  }
  template <class Property> Property get_property() const {
    return this->state_.properties().template get_property<Property>();
  }

protected:
  FALX_HD explicit buffer_accessor(const region &other) noexcept : base(other) {
    if constexpr (Mode == sycl::access_mode::read)
      this->state_.stop_writing();
  }

  /// The first element of the buffer, whatever the accessor's offset.
  FALX_HD mode_element_t<T, Mode> *origin() const noexcept {
    return this->first() - this->linear(this->state_.offset());
  }

private:
  /// An accessor of no dimensions sees the first element, if there is one.
  static range all(const source &buffer) {
    if constexpr (Dimensions == 0)
      return range(buffer.whole.size() != 0);
    else
      return buffer.whole;
  }

  static region select(const source &buffer, const range &extent, const id &offset, const properties &list) {
    const std::uint64_t flags = access_flags(Mode, list, extent.size() == buffer.whole.size());
    return region(buffer.bytes, buffer.whole, extent, offset, sizeof(T),
                  Target == sycl::target::host_task ? flags | buffer_use::on_host : flags);
  }

  static const region &joined(region &&selected, sycl::handler &cgh) {
    selected.settle(runtime::require(group_of(cgh), selected.requirement(), selected.side()));
    return selected;
  }
};

/// For interoperability with a backend.
template <class T, int Dimensions, sycl::access_mode Mode, sycl::target Target>
runtime::requirement requirement_of(const buffer_accessor<T, Dimensions, Mode, Target> &accessor) noexcept {
  return access::state(accessor).requirement();
}

} // namespace falx::detail
