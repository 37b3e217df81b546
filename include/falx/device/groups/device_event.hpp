// Copies between global and local memory that a whole work-group makes together.
#pragma once

#include <falx/device/basics/access.hpp>
#include <falx/device/basics/place.hpp>
#include <falx/device/memory/multi_ptr.hpp>

namespace sycl {

class device_event {
public:
  /// Each item has copied its share already, so this only waits for the other items.
  FALX_HD void wait() noexcept { falx::primitive::barrier(); }

private:
  friend struct falx::detail::access;
  FALX_HD explicit device_event(std::nullptr_t) noexcept {}
};

} // namespace sycl

namespace falx::detail {

/// The members that `group` and `nd_item` have in common.
template <class Items = work_group_items> class group_copies {
  using decorated = sycl::access::decorated;
  template <class T, decorated D>
  using local = sycl::multi_ptr<T, sycl::access::address_space::local_space, D>;
  template <class T, decorated D>
  using global = sycl::multi_ptr<T, sycl::access::address_space::global_space, D>;
  template <class To, class From>
  using event_if_same = std::enable_if_t<std::is_same_v<To, std::remove_const_t<From>>, sycl::device_event>;

public:
  template <class To, class From, decorated A, decorated B>
  FALX_HD event_if_same<To, From> async_work_group_copy(local<To, A> to, global<From, B> from,
                                                        std::size_t count,
                                                        std::size_t source_stride = 1) const noexcept {
    return copy<To>(to.get_raw(), 1, from.get_raw(), source_stride, count);
  }

  template <class To, class From, decorated A, decorated B>
  FALX_HD event_if_same<To, From> async_work_group_copy(global<To, A> to, local<From, B> from,
                                                        std::size_t count,
                                                        std::size_t destination_stride = 1) const noexcept {
    return copy<To>(to.get_raw(), destination_stride, from.get_raw(), 1, count);
  }

  template <class... Events> FALX_HD void wait_for(Events... /*events*/) const noexcept {
    primitive::barrier();
  }

private:
  // To the primitives, the group of a hierarchical kernel is one item, which then copies everything.
  template <class T>
  FALX_HD static sycl::device_event copy(T *to, std::size_t to_stride, const T *from, std::size_t from_stride,
                                         std::size_t count) noexcept {
    for (std::size_t i = Items::rank(); i < count; i += Items::size())
      to[i * to_stride] = from[i * from_stride];
    return access::make<sycl::device_event>(nullptr);
  }
};

} // namespace falx::detail
