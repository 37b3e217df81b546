// Specialization constants as a kernel sees them: a small hash table that travels in its closure.
#pragma once

#include <falx/abi/runtime/specialization.hpp>
#include <falx/device/basics/access.hpp>
#include <falx/primitives/symbol_key.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::detail {

template <auto &Id> using specialization_t = typename std::remove_reference_t<decltype(Id)>::value_type;

template <auto &Id>
inline const bool specialization_is_read = runtime::register_specialization(primitive::symbol_key<Id>());

} // namespace falx::detail

namespace sycl {

template <class T> class specialization_id {
public:
  using value_type = T;

  template <class... Args, std::enable_if_t<std::is_constructible_v<T, Args...>, int> = 0>
  explicit constexpr specialization_id(Args &&...args) : state_(static_cast<Args &&>(args)...) {}

  specialization_id(const specialization_id &) = delete;
  specialization_id &operator=(const specialization_id &) = delete;

private:
  friend struct falx::detail::access;
  T state_; ///< The default value.
};

class kernel_handler {
public:
  template <auto &SpecName>
  FALX_HD falx::detail::specialization_t<SpecName> get_specialization_constant() const {
    using table = falx::runtime::specialization_table;
    using T = falx::detail::specialization_t<SpecName>;
    (void)&falx::detail::specialization_is_read<SpecName>;

    const std::uint64_t key = falx::primitive::symbol_key<SpecName>();
    T value = falx::detail::access::state(SpecName);
    if constexpr (sizeof(T) <= table::inline_bytes) {
      if (read(table_->entries[table::place(key, 0)], key, value) ||
          read(table_->entries[table::place(key, 1)], key, value))
        return value;
    }
    if (const void *spilled = table_->find_spilled(key))
      __builtin_memcpy(static_cast<void *>(&value), spilled, sizeof(T));
    return value;
  }

private:
  friend struct falx::detail::access;

  FALX_HD explicit kernel_handler(const falx::runtime::specialization_table *table) noexcept
      : table_(table) {}

  template <class T>
  FALX_HD static bool read(const falx::runtime::specialization_table::entry &entry, std::uint64_t key,
                           T &value) noexcept {
    if (entry.key == key)
      __builtin_memcpy(static_cast<void *>(&value), entry.bytes, sizeof(T));
    return entry.key == key;
  }

  const falx::runtime::specialization_table *table_;
};

} // namespace sycl
