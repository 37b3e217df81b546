// Atomic operations on ordinary objects, and fences.
#pragma once

#include <falx/device/basics/address_space.hpp>
#include <falx/device/basics/memory_order.hpp>
#include <falx/primitives/primitives.hpp>

#include <type_traits>

namespace falx::detail {

/// The part of `order` that applies to a load, and the part that applies to a store.
FALX_HD constexpr sycl::memory_order read_part(sycl::memory_order order) {
  using sycl::memory_order;
  return order == memory_order::acq_rel   ? memory_order::acquire
         : order == memory_order::release ? memory_order::relaxed
                                          : order;
}
FALX_HD constexpr sycl::memory_order write_part(sycl::memory_order order) {
  using sycl::memory_order;
  return order == memory_order::acq_rel   ? memory_order::release
         : order == memory_order::acquire ? memory_order::relaxed
                                          : order;
}

/// Nothing outside a work-group sees its local memory, and a narrower scope is cheaper.
template <sycl::access::address_space Space> FALX_HD constexpr abi::scope scope_in(sycl::memory_scope scope) {
  const bool local = Space == sycl::access::address_space::local_space;
  return to_abi(local && scope > sycl::memory_scope::work_group ? sycl::memory_scope::work_group : scope);
}

/// The members of every `atomic_ref`.
template <class T, sycl::memory_order Order, sycl::memory_scope Scope, sycl::access::address_space Space>
class atomic_object {
  using order_t = sycl::memory_order;
  using scope_t = sycl::memory_scope;

  static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T>) && (sizeof(T) == 4 || sizeof(T) == 8),
                "atomic_ref needs an integer of 32 or 64 bits, a float, a double or a pointer");

public:
  using value_type = T;
  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr order_t default_read_order = read_part(Order);
  static constexpr order_t default_write_order = write_part(Order);
  static constexpr order_t default_read_modify_write_order = Order;
  static constexpr scope_t default_scope = Scope;

  FALX_HD bool is_lock_free() const noexcept { return true; }

  FALX_HD void store(T operand, order_t order = default_write_order, scope_t scope = Scope) const noexcept {
    primitive::atomic_store(object_, cast<stored>(operand), to_abi(order), scope_in<Space>(scope));
  }
  FALX_HD T load(order_t order = default_read_order, scope_t scope = Scope) const noexcept {
    return cast<T>(primitive::atomic_load(object_, to_abi(order), scope_in<Space>(scope)));
  }
  FALX_HD operator T() const noexcept { return load(); }
  FALX_HD T exchange(T operand, order_t order = Order, scope_t scope = Scope) const noexcept {
    return update<abi::operation::exchange>(cast<stored>(operand), order, scope);
  }

  FALX_HD bool compare_exchange_strong(T &expected, T desired, order_t success, order_t failure,
                                       scope_t scope = Scope) const noexcept {
    const bits wanted = cast<bits>(expected);
    const bits found =
        primitive::atomic_compare_exchange(reinterpret_cast<bits *>(object_), wanted, cast<bits>(desired),
                                           to_abi(success), to_abi(failure), scope_in<Space>(scope));
    if (found != wanted)
      expected = cast<T>(found);
    return found == wanted;
  }
  FALX_HD bool compare_exchange_strong(T &expected, T desired, order_t order = Order,
                                       scope_t scope = Scope) const noexcept {
    return compare_exchange_strong(expected, desired, order, read_part(order), scope);
  }
  FALX_HD bool compare_exchange_weak(T &expected, T desired, order_t success, order_t failure,
                                     scope_t scope = Scope) const noexcept {
    return compare_exchange_strong(expected, desired, success, failure, scope);
  }
  FALX_HD bool compare_exchange_weak(T &expected, T desired, order_t order = Order,
                                     scope_t scope = Scope) const noexcept {
    return compare_exchange_strong(expected, desired, order, scope);
  }

protected:
  using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  /// The primitives know no pointers.
  using stored = std::conditional_t<std::is_pointer_v<T>, bits, T>;

  FALX_HD explicit atomic_object(T &object) : object_(reinterpret_cast<stored *>(&object)) {}

  template <abi::operation Op> FALX_HD T update(stored operand, order_t order, scope_t scope) const noexcept {
    return cast<T>(primitive::atomic_update(Op, object_, operand, to_abi(order), scope_in<Space>(scope)));
  }

private:
  template <class To, class From> FALX_HD static To cast(From value) noexcept {
    To result;
    __builtin_memcpy(&result, &value, sizeof result);
    return result;
  }

  stored *object_;
};

} // namespace falx::detail

namespace sycl {

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space AddressSpace = access::address_space::generic_space>
class atomic_ref : public falx::detail::atomic_object<T, DefaultOrder, DefaultScope, AddressSpace> {
  using base = falx::detail::atomic_object<T, DefaultOrder, DefaultScope, AddressSpace>;
  using operation = falx::abi::operation;
  template <class U> using if_integer = std::enable_if_t<std::is_integral_v<U>, T>;
  template <class U> using if_number = std::enable_if_t<std::is_arithmetic_v<U>, T>;
  template <class U> using if_countable = std::enable_if_t<!std::is_floating_point_v<U>, T>;

public:
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;

  FALX_HD explicit atomic_ref(T &object) : base(object) {}
  atomic_ref(const atomic_ref &) noexcept = default;
  atomic_ref &operator=(const atomic_ref &) = delete;

  FALX_HD T operator=(T desired) const noexcept {
    this->store(desired);
    return desired;
  }

  FALX_HD T fetch_add(difference_type operand, memory_order order = DefaultOrder,
                      memory_scope scope = DefaultScope) const noexcept {
    return this->template update<operation::add>(scaled(operand), order, scope);
  }
  FALX_HD T fetch_sub(difference_type operand, memory_order order = DefaultOrder,
                      memory_scope scope = DefaultScope) const noexcept {
    return this->template update<operation::subtract>(scaled(operand), order, scope);
  }

#define FALX_FETCH(name, condition, op)                                                                      \
  template <class U = T>                                                                                     \
  FALX_HD condition<U> name(T operand, memory_order order = DefaultOrder, memory_scope scope = DefaultScope) \
      const noexcept {                                                                                       \
    return this->template update<(op)>(operand, order, scope);                                               \
  }
  FALX_FETCH(fetch_and, if_integer, operation::bit_and)
  FALX_FETCH(fetch_or, if_integer, operation::bit_or)
  FALX_FETCH(fetch_xor, if_integer, operation::bit_xor)
  FALX_FETCH(fetch_min, if_number, std::is_unsigned_v<T> ? operation::unsigned_min : operation::min)
  FALX_FETCH(fetch_max, if_number, std::is_unsigned_v<T> ? operation::unsigned_max : operation::max)
#undef FALX_FETCH

  FALX_HD T operator+=(difference_type operand) const noexcept {
    return T(wrapping(fetch_add(operand)) + operand);
  }
  FALX_HD T operator-=(difference_type operand) const noexcept {
    return T(wrapping(fetch_sub(operand)) - operand);
  }
  template <class U = T> FALX_HD if_integer<U> operator&=(T operand) const noexcept {
    return fetch_and(operand) & operand;
  }
  template <class U = T> FALX_HD if_integer<U> operator|=(T operand) const noexcept {
    return fetch_or(operand) | operand;
  }
  template <class U = T> FALX_HD if_integer<U> operator^=(T operand) const noexcept {
    return fetch_xor(operand) ^ operand;
  }
  template <class U = T> FALX_HD if_countable<U> operator++(int) const noexcept { return fetch_add(1); }
  template <class U = T> FALX_HD if_countable<U> operator--(int) const noexcept { return fetch_sub(1); }
  template <class U = T> FALX_HD if_countable<U> operator++() const noexcept { return *this += 1; }
  template <class U = T> FALX_HD if_countable<U> operator--() const noexcept { return *this -= 1; }

private:
  FALX_HD static typename base::stored scaled(difference_type operand) noexcept {
    if constexpr (std::is_pointer_v<T>)
      return static_cast<typename base::stored>(operand) * sizeof(std::remove_pointer_t<T>);
    else
      return operand;
  }

  /// Atomic arithmetic on signed integers wraps around.
  FALX_HD static std::conditional_t<std::is_integral_v<T>, typename base::bits, T>
  wrapping(T value) noexcept {
    return value;
  }
};

FALX_HD inline void atomic_fence(memory_order order, memory_scope scope) {
  falx::primitive::fence(falx::detail::to_abi(order), falx::detail::to_abi(scope));
}

} // namespace sycl
