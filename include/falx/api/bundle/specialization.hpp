// Specialization constants on the host: the values that a command group or a bundle sets.
#pragma once

#include <falx/api/handler.hpp>
#include <falx/device/kernel_handler.hpp>

#include <cstdint>
#include <vector>

namespace falx::runtime {

class FALX_EXPORT specialization_values {
public:
  struct value {
    std::uint64_t key;
    std::vector<unsigned char> bytes;
  };

  void set(std::uint64_t key, const void *bytes, std::size_t size);
  /// Null if the constant has its default value.
  const void *find(std::uint64_t key) const noexcept;
  const std::vector<value> &all() const noexcept { return values_; }

private:
  std::vector<value> values_;
};

/// Those of the group itself. Throws if it uses a kernel bundle.
FALX_EXPORT specialization_values &own_specializations(command_group &group);

/// What the group's kernel is to see, whether the group set it or its bundle did.
FALX_EXPORT detail::specialization_table tabulate_specializations(command_group &group);

/// Whether any kernel of the program reads the constant, or any constant if the key is zero.
FALX_EXPORT bool specialization_is_read(std::uint64_t key) noexcept;

} // namespace falx::runtime

namespace falx::detail {

inline specialization_table specializations_for(sycl::handler &cgh) {
  return runtime::tabulate_specializations(group_of(cgh));
}

template <auto &Id>
void set_value(runtime::specialization_values &values, const specialization_t<Id> &value) {
  values.set(primitive::symbol_key<Id>(), std::addressof(value), sizeof value);
}

template <auto &Id> specialization_t<Id> get_value(const runtime::specialization_values &values) {
  specialization_t<Id> value = access::state(Id);
  if (const void *bytes = values.find(primitive::symbol_key<Id>()))
    __builtin_memcpy(static_cast<void *>(std::addressof(value)), bytes, sizeof value);
  return value;
}

} // namespace falx::detail

namespace sycl {

template <auto &SpecName>
void handler::set_specialization_constant(
    typename std::remove_reference_t<decltype(SpecName)>::value_type value) {
  falx::detail::set_value<SpecName>(falx::runtime::own_specializations(*state_.group), value);
}

template <auto &SpecName>
typename std::remove_reference_t<decltype(SpecName)>::value_type handler::get_specialization_constant() {
  return falx::detail::get_value<SpecName>(falx::runtime::own_specializations(*state_.group));
}

} // namespace sycl
