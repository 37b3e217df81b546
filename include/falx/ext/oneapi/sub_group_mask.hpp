// sycl_ext_oneapi_sub_group_mask: one bit for each lane of a sub-group.
#pragma once

#include <falx/device/builtins/integer.hpp>
#include <falx/device/collective/lane_mask.hpp>
#include <falx/device/groups/sub_group.hpp>
#include <falx/device/vector/marray.hpp>

namespace sycl::ext::oneapi {

struct sub_group_mask {
  static constexpr std::size_t max_bits = falx::abi::max_sub_group_size;

  class reference {
  public:
    reference(const reference &) = default;
    FALX_HD reference &operator=(bool x) {
      mask_.set(position_, x);
      return *this;
    }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it assigns the bit.
    FALX_HD reference &operator=(const reference &x) { return *this = static_cast<bool>(x); }
    FALX_HD operator bool() const { return mask_.test(position_); }
    FALX_HD bool operator~() const { return !*this; }
    FALX_HD reference &flip() { return *this = !*this; }

  private:
    friend struct sub_group_mask;
    FALX_HD reference(sub_group_mask &mask, std::size_t position) : mask_(mask), position_(position) {}

    sub_group_mask &mask_;
    std::size_t position_;
  };

  sub_group_mask() = default;
  FALX_HD sub_group_mask(unsigned long long value) { keep(value); }
  template <class T, std::size_t N, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  FALX_HD sub_group_mask(const marray<T, N> &value) {
    insert_bits(value);
  }

  FALX_HD bool operator[](id<1> index) const { return test(index); }
  FALX_HD reference operator[](id<1> index) { return {*this, index}; }
  FALX_HD bool test(id<1> index) const { return (bits_ & moved_up(1, index)) != 0; }
  FALX_HD bool all() const { return count() == size(); }
  FALX_HD bool any() const { return bits_ != 0; }
  FALX_HD bool none() const { return bits_ == 0; }
  FALX_HD std::uint32_t count() const { return falx::detail::count_lanes(bits_); }
  FALX_HD std::uint32_t size() const { return size_; }
  /// Each is `size()` if no bit is set.
  FALX_HD id<1> find_low() const {
    return none() ? size() : falx::detail::has_upper_lanes() ? sycl::ctz(bits_) : sycl::ctz(lower_bits());
  }
  FALX_HD id<1> find_high() const {
    return none()                            ? size()
           : falx::detail::has_upper_lanes() ? 63 - sycl::clz(bits_)
                                             : 31 - sycl::clz(lower_bits());
  }

  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  FALX_HD void insert_bits(T bits, id<1> position = 0) {
    const std::uint64_t field = moved_up(~std::uint64_t{0} >> (64 - 8 * sizeof(T)), position);
    keep((bits_ & ~field) | (moved_up(static_cast<std::uint64_t>(bits), position) & field));
  }
  template <class T, std::size_t N> FALX_HD void insert_bits(const marray<T, N> &bits, id<1> position = 0) {
    for (std::size_t i = 0; i < N; ++i)
      insert_bits(bits[i], position + 8 * sizeof(T) * i);
  }
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  FALX_HD void extract_bits(T &bits, id<1> position = 0) const {
    bits = static_cast<T>((*this >> position).bits_);
  }
  template <class T, std::size_t N> FALX_HD void extract_bits(marray<T, N> &bits, id<1> position = 0) const {
    for (std::size_t i = 0; i < N; ++i)
      extract_bits(bits[i], position + 8 * sizeof(T) * i);
  }

  FALX_HD void set() { keep(~std::uint64_t{0}); }
  FALX_HD void set(id<1> index, bool value = true) {
    keep((bits_ & ~moved_up(1, index)) | moved_up(value, index));
  }
  FALX_HD void reset() { bits_ = 0; }
  FALX_HD void reset(id<1> index) { set(index, false); }
  FALX_HD void reset_low() { keep(bits_ & (bits_ - 1)); }
  FALX_HD void reset_high() { reset(find_high()); }
  FALX_HD void flip() { keep(~bits_); }
  FALX_HD void flip(id<1> index) { keep(bits_ ^ moved_up(1, index)); }

  FALX_HD bool operator==(const sub_group_mask &rhs) const { return bits_ == rhs.bits_; }
  FALX_HD bool operator!=(const sub_group_mask &rhs) const { return bits_ != rhs.bits_; }
  FALX_HD sub_group_mask &operator&=(const sub_group_mask &rhs) { return keep(bits_ & rhs.bits_); }
  FALX_HD sub_group_mask &operator|=(const sub_group_mask &rhs) { return keep(bits_ | rhs.bits_); }
  FALX_HD sub_group_mask &operator^=(const sub_group_mask &rhs) { return keep(bits_ ^ rhs.bits_); }
  FALX_HD sub_group_mask &operator<<=(std::size_t shift) { return keep(moved_up(bits_, shift)); }
  FALX_HD sub_group_mask &operator>>=(std::size_t shift) {
    return keep(shift < max_bits ? bits_ >> shift : 0);
  }
  FALX_HD sub_group_mask operator~() const { return sub_group_mask(*this).keep(~bits_); }
  FALX_HD sub_group_mask operator<<(std::size_t shift) const { return sub_group_mask(*this) <<= shift; }
  FALX_HD sub_group_mask operator>>(std::size_t shift) const { return sub_group_mask(*this) >>= shift; }
  FALX_HD friend sub_group_mask operator&(sub_group_mask lhs, const sub_group_mask &rhs) {
    return lhs &= rhs;
  }
  FALX_HD friend sub_group_mask operator|(sub_group_mask lhs, const sub_group_mask &rhs) {
    return lhs |= rhs;
  }
  FALX_HD friend sub_group_mask operator^(sub_group_mask lhs, const sub_group_mask &rhs) {
    return lhs ^= rhs;
  }

private:
  FALX_HD std::uint32_t lower_bits() const { return falx::detail::lower_lanes(bits_); }
  FALX_HD static std::uint64_t moved_up(std::uint64_t bits, std::size_t places) {
    return places < max_bits ? bits << places : 0;
  }

  /// Bits beyond the size stay clear.
  FALX_HD sub_group_mask &keep(std::uint64_t bits) {
    bits_ = bits & falx::detail::first_lanes(size_);
    return *this;
  }

  falx::detail::lane_mask bits_ = 0;
  std::uint32_t size_ = falx::primitive::sub_group_width();
};

template <class Group>
FALX_HD std::enable_if_t<std::is_same_v<Group, sycl::sub_group>, sub_group_mask>
group_ballot(Group /*g*/, bool predicate = true) {
  return falx::detail::ayes(predicate);
}

} // namespace sycl::ext::oneapi
