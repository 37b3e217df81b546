// Specialization constants on the host: the values that a command group or a bundle sets.
#pragma once

#include <falx/api/commands/handler.hpp>
#include <falx/device/basics/kernel_handler.hpp>

#include <cstdint>

namespace falx::detail {

inline runtime::specialization_table specializations_for(sycl::handler &cgh) {
  return runtime::tabulate_specializations(group_of(cgh));
}

template <auto &Id>
void set_value(runtime::specialization_values &values, const specialization_t<Id> &value) {
  runtime::set_specialization(values, primitive::symbol_key<Id>(), std::addressof(value), sizeof value);
}

template <auto &Id> specialization_t<Id> get_value(const runtime::specialization_values &values) {
  specialization_t<Id> value = access::state(Id);
  if (const void *bytes = runtime::find_specialization(values, primitive::symbol_key<Id>()))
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
