// A standard allocator of host or shared USM.
#pragma once

#include <falx/api/memory/usm.hpp>

namespace sycl {

template <class T, usm::alloc AllocKind, std::size_t Alignment = 0> class usm_allocator {
  static_assert(AllocKind == usm::alloc::host || AllocKind == usm::alloc::shared,
                "an allocator's memory must be accessible on the host: use usm::alloc::host or shared");

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  template <class U> struct rebind {
    using other = usm_allocator<U, AllocKind, Alignment>;
  };

  usm_allocator() = delete;
  usm_allocator(const context &ctx, const device &dev, const property_list & /*properties*/ = {})
      : context_(ctx), device_(dev) {
    falx::runtime::usm_check(AllocKind, falx::detail::state_of(device_), falx::detail::state_of(context_));
  }
  usm_allocator(const queue &q, const property_list &properties = {})
      : usm_allocator(q.get_context(), q.get_device(), properties) {}
  template <class U>
  usm_allocator(const usm_allocator<U, AllocKind, Alignment> &other) noexcept
      : context_(other.context_), device_(other.device_) {}

  // Moving copies, because a container goes on using the allocator that it was moved from.
  usm_allocator(const usm_allocator &) noexcept = default;
  usm_allocator &operator=(const usm_allocator &) noexcept = default;

  T *allocate(std::size_t count) {
    T *start = sycl::aligned_alloc<T>(Alignment, count, device_, context_, AllocKind);
    if (!start && count != 0)
      falx::runtime::fail(errc::memory_allocation, "no room in USM for %zu elements of %zu bytes", count,
                          sizeof(T));
    return start;
  }
  void deallocate(T *ptr, std::size_t /*count*/) { sycl::free(ptr, context_); }

  template <class U, usm::alloc KindU, std::size_t AlignmentU>
  friend bool operator==(const usm_allocator &lhs, const usm_allocator<U, KindU, AlignmentU> &rhs) {
    return AllocKind == KindU && Alignment == AlignmentU && lhs.same_place(rhs);
  }
  template <class U, usm::alloc KindU, std::size_t AlignmentU>
  friend bool operator!=(const usm_allocator &lhs, const usm_allocator<U, KindU, AlignmentU> &rhs) {
    return !(lhs == rhs);
  }

private:
  template <class U, usm::alloc KindU, std::size_t AlignmentU> friend class usm_allocator;

  template <class Other> bool same_place(const Other &other) const {
    return context_ == other.context_ && device_ == other.device_;
  }

  context context_;
  device device_;
};

} // namespace sycl
