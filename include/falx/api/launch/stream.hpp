// `sycl::stream`: turns operands into the records of device/basics/stream_log.hpp.
#pragma once

#include <falx/api/basics/identity.hpp>
#include <falx/api/basics/property_list.hpp>
#include <falx/api/commands/handler.hpp>
#include <falx/device/basics/stream_log.hpp>
#include <falx/device/groups/nd_item.hpp>
#include <falx/device/index/h_item.hpp>
#include <falx/device/memory/elements.hpp>
#include <falx/device/memory/multi_ptr.hpp>
#include <falx/device/numbers/half.hpp>
#include <falx/device/vector/fwd.hpp>

namespace falx::detail {

template <stream_operand Kind> struct stream_setting {
  int value;
};

} // namespace falx::detail

namespace sycl {

inline constexpr stream_manipulator flush = stream_manipulator::flush;
inline constexpr stream_manipulator dec = stream_manipulator::dec;
inline constexpr stream_manipulator hex = stream_manipulator::hex;
inline constexpr stream_manipulator oct = stream_manipulator::oct;
inline constexpr stream_manipulator noshowbase = stream_manipulator::noshowbase;
inline constexpr stream_manipulator showbase = stream_manipulator::showbase;
inline constexpr stream_manipulator noshowpos = stream_manipulator::noshowpos;
inline constexpr stream_manipulator showpos = stream_manipulator::showpos;
inline constexpr stream_manipulator endl = stream_manipulator::endl;
inline constexpr stream_manipulator fixed = stream_manipulator::fixed;
inline constexpr stream_manipulator scientific = stream_manipulator::scientific;
inline constexpr stream_manipulator hexfloat = stream_manipulator::hexfloat;
inline constexpr stream_manipulator defaultfloat = stream_manipulator::defaultfloat;

FALX_HD constexpr falx::detail::stream_setting<falx::detail::stream_operand::precision>
setprecision(int precision) {
  return {precision};
}
FALX_HD constexpr falx::detail::stream_setting<falx::detail::stream_operand::width> setw(int width) {
  return {width};
}

class stream {
public:
  stream(std::size_t total_buffer_size, std::size_t work_item_buffer_size, handler &cgh,
         const property_list & /*list*/ = {})
      : state_(falx::runtime::open_stream(falx::detail::group_of(cgh), total_buffer_size)),
        size_(total_buffer_size), work_item_size_(work_item_buffer_size) {}

  FALX_HD std::size_t size() const noexcept { return size_; }
  FALX_HD std::size_t get_size() const { return size_; }
  FALX_HD std::size_t get_work_item_buffer_size() const { return work_item_size_; }
  FALX_HD std::size_t get_max_statement_size() const { return work_item_size_; }

  // No property applies to a stream.
  template <class Property> bool has_property() const noexcept { return false; }
  template <class Property> Property get_property() const { return falx::detail::get_property<Property>({}); }

  FALX_HD friend bool operator==(const stream &a, const stream &b) { return a.state_ == b.state_; }
  FALX_HD friend bool operator!=(const stream &a, const stream &b) { return !(a == b); }

private:
  friend struct falx::detail::access;

  falx::detail::stream_log *state_;
  std::size_t size_;
  std::size_t work_item_size_;
};

} // namespace sycl

namespace falx::detail {

/// Has a `put` for each kind of operand. As members they can use each other in any order.
class stream_writer {
public:
  FALX_HD explicit stream_writer(stream_log &log) noexcept : log_(log) {}

  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0> FALX_HD void put(T value) const {
    constexpr bool is_character = sizeof(T) == 1 && !std::is_same_v<T, bool>;
    constexpr stream_operand kind = is_character           ? stream_operand::character
                                    : !std::is_signed_v<T> ? stream_operand::unsigned_64
                                    : sizeof(T) == 2       ? stream_operand::signed_16
                                    : sizeof(T) == 4       ? stream_operand::signed_32
                                                           : stream_operand::signed_64;
    append(log_, kind, static_cast<std::uint64_t>(+value));
  }
  template <class T, std::enable_if_t<std::is_enum_v<T> && std::is_convertible_v<T, int>, int> = 0>
  FALX_HD void put(T value) const {
    put(+value);
  }
  template <class T, std::enable_if_t<is_floating_v<T>, int> = 0> FALX_HD void put(T value) const {
    const auto wide = static_cast<double>(value);
    std::uint64_t bits;
    __builtin_memcpy(&bits, &wide, sizeof bits);
    append(log_, stream_operand::floating, bits);
  }

  template <class T> FALX_HD void put(const T *pointer) const {
    if constexpr (std::is_same_v<T, char>)
      append(log_, pointer ? pointer : "(null)");
    else
      append(log_, stream_operand::address, reinterpret_cast<std::uintptr_t>(pointer));
  }
  template <class T, sycl::addrspace Space, sycl::access::decorated Decoration>
  FALX_HD void put(const sycl::multi_ptr<T, Space, Decoration> &pointer) const {
    put(static_cast<const void *>(pointer.get()));
  }

  FALX_HD void put(sycl::stream_manipulator manipulator) const {
    append(log_, stream_operand::manipulator, static_cast<std::uint64_t>(manipulator));
  }
  template <stream_operand Kind> FALX_HD void put(stream_setting<Kind> setting) const {
    append(log_, Kind, static_cast<std::uint64_t>(setting.value));
  }

  template <class T, std::enable_if_t<is_vector_v<T>, int> = 0> FALX_HD void put(const T &vector) const {
    const vector_t<T> values = vector;
    list(values, static_cast<int>(values.size()));
  }
  template <class Index, int D> FALX_HD void put(const index_array<Index, D> &index) const { list(index, D); }

  template <int D, bool WithOffset> FALX_HD void put(const sycl::item<D, WithOffset> &item) const {
    all("item(id: ", item.get_id(), ", range: ", item.get_range(), ")");
  }
  template <int D> FALX_HD void put(const sycl::nd_range<D> &extent) const {
    all("nd_range(global: ", extent.get_global_range(), ", local: ", extent.get_local_range(), ")");
  }
  template <int D> FALX_HD void put(const sycl::nd_item<D> &item) const {
    all("nd_item(global: ", item.get_global_id(), ", local: ", item.get_local_id(), ")");
  }
  template <int D> FALX_HD void put(const sycl::group<D> &group) const {
    all("group(id: ", group.get_group_id(), ", groups: ", group.get_group_range(),
        ", local range: ", group.get_local_range(), ")");
  }
  template <int D> FALX_HD void put(const sycl::h_item<D> &item) const {
    all("h_item(global: ", item.get_global_id(), ", logical: ", item.get_logical_local_id(),
        ", physical: ", item.get_physical_local_id(), ")");
  }

  /// An accessor of no dimensions stands for its element.
  template <class T, class Region> FALX_HD void put(const elements<T, 0, Region, by_reference> &one) const {
    put(static_cast<T &>(one));
  }

private:
  template <class... Operands> FALX_HD void all(const Operands &...operands) const { (put(operands), ...); }

  template <class Values> FALX_HD void list(const Values &values, int count) const {
    for (int i = 0; i < count; ++i)
      all(i == 0 ? "{" : ", ", values[i]);
    put("}");
  }

  stream_log &log_;
};

} // namespace falx::detail

namespace sycl {

/// Constrained, so that it leaves other types to the user's own operators.
template <class T>
FALX_HD auto operator<<(const stream &out, const T &operand)
    -> decltype(std::declval<falx::detail::stream_writer>().put(operand), out) {
  falx::detail::stream_writer(*falx::detail::access::state(out)).put(operand);
  return out; // NOLINT(bugprone-return-const-ref-from-parameter): the standard says so.
}

/// By value, because nvcc's device code cannot refer to a constant such as `endl`.
FALX_HD inline const stream &operator<<(const stream &out, stream_manipulator operand) {
  return operator<< <stream_manipulator>(out, operand);
}

} // namespace sycl

template <> struct std::hash<sycl::stream> : falx::detail::hashed_by_identity<sycl::stream> {};
