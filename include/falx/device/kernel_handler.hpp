// Specialization constants as a kernel sees them: a small hash table that travels in its closure.
#pragma once

#include <falx/device/access.hpp>
#include <falx/primitives/symbol_key.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace falx::runtime {
/// Notes that some kernel of the program reads the constant.
FALX_EXPORT bool register_specialization(std::uint64_t key) noexcept;
} // namespace falx::runtime

namespace falx::detail {

template <auto &Id> using specialization_t = typename std::remove_reference_t<decltype(Id)>::value_type;

/// The values that were set for one launch. A key is a constant in compiled kernels, and so are the two
/// places that it may take. Reading a value there costs a comparison more than reading a capture.
struct specialization_table {
  static constexpr unsigned places = 16;
  static constexpr std::size_t inline_bytes = 24;

  FALX_HD static constexpr unsigned place(std::uint64_t key, int choice) {
    return static_cast<unsigned>(key >> (choice == 0 ? 60 : 56)) % places;
  }

  /// Finds a value that is too large for an entry, or whose places were taken.
  FALX_HD const void *find_spilled(std::uint64_t key) const noexcept {
    for (const std::uint64_t *record = spilled; record && record[0] != 0; record += 2 + record[1])
      if (record[0] == key)
        return record + 2;
    return nullptr;
  }

  struct entry {
    std::uint64_t key; ///< Zero if the place is free.
    unsigned char bytes[inline_bytes];
  } entries[places];

  /// Null, or records in device memory: a key, a number of words, and those words. A zero key ends them.
  const std::uint64_t *spilled;
};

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
    using table = falx::detail::specialization_table;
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

  FALX_HD explicit kernel_handler(const falx::detail::specialization_table *table) noexcept : table_(table) {}

  template <class T>
  FALX_HD static bool read(const falx::detail::specialization_table::entry &entry, std::uint64_t key,
                           T &value) noexcept {
    if (entry.key == key)
      __builtin_memcpy(static_cast<void *>(&value), entry.bytes, sizeof(T));
    return entry.key == key;
  }

  const falx::detail::specialization_table *table_;
};

} // namespace sycl
