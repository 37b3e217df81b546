// The state of an accessor to a buffer: the address that a kernel indexes, and what it asks of the runtime.
#pragma once

#include <falx/abi/runtime/command_group.hpp>
#include <falx/api/memory/storage.hpp>
#include <falx/device/memory/elements.hpp>
#include <falx/primitives/primitives.hpp>

#include <cstdint>

namespace falx::detail {

/// It owns nothing, so a kernel's copy costs nothing. An accessor that is made with a handler has its address
/// from the start. A placeholder gets it in the copy that is made when a command takes over its closure.
class buffer_use {
public:
  enum flag : std::uint64_t {
    writes = 1,
    discards = 2, ///< Needs none of the buffer's contents.
    no_init = 4,
    on_host = 8,
    placeholder = 16,
    unbound = 32, ///< `data_` is still an offset in the memory object.
  };

  buffer_use() = default;
  buffer_use(const runtime::storage &bytes, std::size_t first_byte, std::uint64_t flags)
      : data_(reinterpret_cast<std::byte *>(bytes.start + first_byte)), // Compare `settle`.
        tag_(runtime::new_identity() | flags | unbound), memory_(bytes.memory.get()), start_(bytes.start),
        bytes_(bytes.bytes) {}

  FALX_HD buffer_use(const buffer_use &other) noexcept
      : data_(other.data_), tag_(other.tag_), memory_(other.memory_), start_(other.start_),
        bytes_(other.bytes_) {
    if (!primitive::in_image() && has(unbound)) {
      FALX_ON_HOST(if (runtime::current_binding() != runtime::binding::none)
                       settle(runtime::bound_address(memory_, identity(), side()));)
    }
  }
  buffer_use &operator=(const buffer_use &) = default;

  FALX_HD void *data() const noexcept { return data_; }
  FALX_HD std::uint64_t identity() const noexcept { return tag_ / 256; }
  FALX_HD bool has(flag which) const noexcept { return (tag_ & which) != 0; }
  void become_placeholder() noexcept {
    tag_ = runtime::new_placeholder_identity() | tag_ % 256 | placeholder;
  }
  FALX_HD void stop_writing() noexcept { tag_ &= ~std::uint64_t{writes | discards | no_init}; }

  sycl::property_list properties() const noexcept {
    return has(no_init) ? sycl::property_list{sycl::no_init} : sycl::property_list{};
  }

  runtime::side side() const noexcept { return has(on_host) ? runtime::side::host : runtime::side::device; }

  runtime::requirement requirement() const noexcept {
    using runtime::access_kind;
    return {memory_, start_, bytes_,
            has(discards) ? access_kind::discard : (has(writes) ? access_kind::write : access_kind::read)};
  }

  /// Turns the offset into an address, given that of the memory object.
  void settle(std::byte *base) noexcept {
    data_ = base ? base + reinterpret_cast<std::uintptr_t>(data_) : nullptr;
    tag_ &= ~std::uint64_t{unbound};
  }

  /// Asks the group for the accessor's buffer, which is gone if the accessor is a placeholder that outlived
  /// it.
  std::byte *require(runtime::command_group &group, const runtime::requirement &need,
                     runtime::side where) const {
    return has(placeholder) ? runtime::require_placeholder(group, need, identity(), where)
                            : runtime::require(group, need, where);
  }

  /// Adds the requirement to the group, unless the accessor has its address and so belongs to one.
  void join(runtime::command_group &group) {
    if (has(unbound))
      settle(require(group, requirement(), side()));
  }

private:
  std::byte *data_ = nullptr; ///< The accessor's first element: its offset is already added.
  std::uint64_t tag_ = 0;     ///< An identity and flags.
  runtime::memory_object *memory_ = nullptr;
  std::size_t start_ = 0;
  std::size_t bytes_ = 0;
};

/// The lengths of a buffer along all dimensions but the first, which no index is multiplied by.
template <int Dimensions> struct pitches {
  FALX_HD std::size_t pitch(int dimension) const noexcept { return lengths[dimension - 1]; }
  std::size_t lengths[Dimensions - 1] = {};
};
template <> struct pitches<1> {};

template <int Dimensions> class buffer_region : public buffer_use, public pitches<Dimensions> {
public:
  static constexpr int dimensions = Dimensions;
  static constexpr bool contiguous = Dimensions == 1;
  static constexpr bool is_local = false;

  buffer_region() = default;
  buffer_region(const runtime::storage &bytes, const sycl::range<Dimensions> &whole,
                const sycl::range<Dimensions> &extent, const sycl::id<Dimensions> &offset,
                std::size_t element_bytes, std::uint64_t flags)
      : buffer_use(bytes, linearize(offset, whole) * element_bytes, flags), extent_(extent), offset_(offset) {
    for (int d = 0; d < Dimensions; ++d)
      if (extent[d] > whole[d] || offset[d] > whole[d] - extent[d])
        runtime::throw_beyond_buffer(d, offset[d], extent[d], whole[d]);
    if constexpr (Dimensions > 1)
      for (int d = 1; d < Dimensions; ++d)
        this->lengths[d - 1] = whole[d];
  }

  FALX_HD const sycl::range<Dimensions> &extent() const noexcept { return extent_; }
  FALX_HD const sycl::id<Dimensions> &offset() const noexcept { return offset_; }

  FALX_HD region_shape shape() const noexcept {
    if constexpr (Dimensions == 1)
      return {extent_[0], 1, extent_[0], extent_[0]};
    else if constexpr (Dimensions == 2)
      return {extent_[1], extent_[0], this->pitch(1), extent_[0] * this->pitch(1)};
    else
      return {extent_[2], extent_[1], this->pitch(2), this->pitch(1) * this->pitch(2)};
  }

private:
  sycl::range<Dimensions> extent_;
  sycl::id<Dimensions> offset_;
};

/// The region of a host accessor, which keeps commands away for as long as a copy of it lives.
template <int Dimensions> class held_region : public buffer_region<Dimensions> {
public:
  using buffer_region<Dimensions>::buffer_region;

  void hold() {
    runtime::host_hold held = runtime::hold_on_host(this->requirement());
    this->settle(held.base);
    hold_ = std::move(held.owner);
  }

private:
  runtime::handle<runtime::shared> hold_;
};

} // namespace falx::detail
