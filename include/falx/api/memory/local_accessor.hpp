// Accessors to a work-group's local memory.
#pragma once

#include <falx/api/basics/property_list.hpp>
#include <falx/api/commands/handler.hpp>
#include <falx/device/memory/atomic_elements.hpp>
#include <falx/primitives/primitives.hpp>

#include <cstdint>

namespace falx::detail {

/// All of it is computed inline, so where the sizes are constants the plugin sees constants at the launch.
template <int Dimensions> class local_region {
public:
  static constexpr int dimensions = Dimensions;
  static constexpr bool contiguous = true;
  static constexpr bool is_local = true;

  local_region() = default;
  local_region(const sycl::range<Dimensions> &extent, sycl::handler &cgh, std::size_t element_bytes,
               std::size_t alignment)
      : mark_(runtime::local_accessor_mark) {
    std::size_t bytes = element_bytes;
    for (int d = 0; d < Dimensions; ++d) {
      if (extent[d] > UINT32_MAX || bytes > UINT32_MAX)
        runtime::throw_local_overflow(element_bytes);
      extent_[d] = static_cast<std::uint32_t>(extent[d]);
      bytes *= extent[d];
    }
    start_ = reserve_local(cgh, bytes, alignment > unit ? alignment : unit) / unit;
  }

  FALX_HD void *data() const noexcept { return primitive::local_base() + std::size_t{start_} * unit; }
  FALX_HD std::size_t pitch(int dimension) const noexcept { return extent_[dimension]; }

  FALX_HD sycl::range<Dimensions> extent() const noexcept {
    if constexpr (Dimensions == 1)
      return {extent_[0]};
    else if constexpr (Dimensions == 2)
      return {extent_[0], extent_[1]};
    else
      return {extent_[0], extent_[1], extent_[2]};
  }

  FALX_HD std::uint64_t identity() const noexcept {
    return std::uint64_t{start_} << 32 | (mark_ ^ extent_[0]);
  }

private:
  /// Counting the offset in these shows the optimiser that vector loads are aligned.
  static constexpr std::uint32_t unit = 16;

  std::uint32_t mark_ = 0;
  std::uint32_t start_ = 0;
  std::uint32_t extent_[Dimensions] = {};
};

static_assert(sizeof(local_region<1>) == runtime::local_accessor_bytes);

/// What `local_accessor` shares with the deprecated `target::local`. `T` is never const.
template <class T, int Dimensions, sycl::access_mode Mode>
class local_array : public elements_for<T, Dimensions, Mode, local_region<(Dimensions > 0 ? Dimensions : 1)>,
                                        sycl::addrspace_local> {
  using region = local_region<(Dimensions > 0 ? Dimensions : 1)>;
  using base = elements_for<T, Dimensions, Mode, region, sycl::addrspace_local>;

public:
  template <sycl::access::decorated IsDecorated>
  using accessor_ptr = sycl::multi_ptr<mode_element_t<T, Mode>, sycl::addrspace_local, IsDecorated>;

  local_array() = default;

  template <int D = Dimensions, std::enable_if_t<D == 0, int> = 0>
  local_array(sycl::handler &cgh, const sycl::property_list & /*list*/ = {}) : base(reserve(1, cgh)) {}

  template <int D = Dimensions, std::enable_if_t<(D > 0), int> = 0>
  local_array(sycl::range<region::dimensions> extent, sycl::handler &cgh,
              const sycl::property_list & /*list*/ = {})
      : base(reserve(extent, cgh)) {}

  template <sycl::access::decorated IsDecorated>
  FALX_HD accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->first());
  }
  FALX_HD accessor_ptr<sycl::access::decorated::legacy> get_pointer() const noexcept {
    return get_multi_ptr<sycl::access::decorated::legacy>();
  }

  // No property applies to local memory.
  template <class Property> bool has_property() const noexcept { return false; }
  template <class Property> Property get_property() const { return detail::get_property<Property>({}); }

protected:
  FALX_HD explicit local_array(const region &other) noexcept : base(other) {}

private:
  static region reserve(const sycl::range<region::dimensions> &extent, sycl::handler &cgh) {
    static_assert(alignof(T) <= abi::local_memory_alignment, "local memory is aligned to at most 128 bytes");
    return region(extent, cgh, sizeof(T), alignof(T));
  }
};

} // namespace falx::detail

namespace sycl {

template <class DataT, int Dimensions>
class local_accessor : public falx::detail::local_array<std::remove_const_t<DataT>, Dimensions,
                                                        falx::detail::default_mode<DataT>> {
  using base = typename local_accessor::local_array;

public:
  using base::base;
  local_accessor() = default;

  template <class U, std::enable_if_t<std::is_same_v<const U, DataT>, int> = 0>
  FALX_HD local_accessor(const local_accessor<U, Dimensions> &other) noexcept
      : base(falx::detail::access::state(other)) {}

  FALX_ASSIGN_ELEMENT(local_accessor, DataT)

  FALX_HD void swap(local_accessor &other) noexcept { this->exchange(other); }
};

template <class DataT, int Dimensions, access_mode AccessMode, access::placeholder IsPlaceholder>
class accessor<DataT, Dimensions, AccessMode, target::local, IsPlaceholder>
    : public falx::detail::local_array<std::remove_const_t<DataT>, Dimensions, AccessMode> {
  using base = typename accessor::local_array;

public:
  using base::base;
  accessor() = default;

  FALX_ASSIGN_ELEMENT(accessor, typename base::value_type)
};

} // namespace sycl

template <class T, int Dimensions>
struct std::hash<sycl::local_accessor<T, Dimensions>> : falx::detail::accessor_hash {};
