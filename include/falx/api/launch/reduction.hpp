// `sycl::reduction`, which describes a reduction to `parallel_for`.
#pragma once

#include <falx/api/basics/property_list.hpp>
#include <falx/api/commands/handler.hpp>
#include <falx/device/basics/span.hpp>
#include <falx/device/reduction/reducer.hpp>
#include <falx/device/reduction/variable.hpp>

namespace falx::detail {

template <class T> struct undeduced {
  using type = T;
};

template <class T, class Op> auto algebra_for(const Op &op) {
  if constexpr (sycl::has_known_identity_v<Op, T>)
    return with_identity<T, Op>{op, sycl::known_identity<Op, T>::value};
  else
    return without_identity<T, Op>{op};
}

template <std::size_t Count, int Dimensions, class Algebra>
reduction_variable<Algebra, Count, Dimensions> describe_reduction(typename Algebra::value_type *target,
                                                                  const Algebra &algebra,
                                                                  const sycl::property_list &properties) {
  const bool discards = properties.has_property<sycl::property::reduction::initialize_to_identity>();
  if (discards && !Algebra::has_identity)
    runtime::fail(sycl::errc::invalid, "initialize_to_identity needs an identity, and none is known for this "
                                       "operation and type; pass one to sycl::reduction");
  return {algebra, target, nullptr, discards};
}

/// The address of the buffer's one element on the handler's device.
template <class T, int Dimensions, class Allocator>
T *reduction_target(sycl::buffer<T, Dimensions, Allocator> &buffer, sycl::handler &cgh) {
  if (buffer.size() != 1)
    runtime::fail(sycl::errc::invalid,
                  "the buffer of a reduction must have 1 element, not %zu; reduce an array through a span",
                  buffer.size());
  return &sycl::accessor<T, Dimensions, sycl::access_mode::read_write>(buffer, cgh)[sycl::id<Dimensions>()];
}

} // namespace falx::detail

namespace sycl {

template <class T, class BinaryOperation>
auto reduction(T *var, BinaryOperation combiner, const property_list &properties = {}) {
  return falx::detail::describe_reduction<1, 0>(var, falx::detail::algebra_for<T>(combiner), properties);
}

template <class T, class BinaryOperation,
          std::enable_if_t<std::is_invocable_v<BinaryOperation, T, T>, int> = 0>
auto reduction(T *var, const typename falx::detail::undeduced<T>::type &identity, BinaryOperation combiner,
               const property_list &properties = {}) {
  return falx::detail::describe_reduction<1, 0>(
      var, falx::detail::with_identity<T, BinaryOperation>{combiner, identity}, properties);
}

template <class T, std::size_t Extent, class BinaryOperation,
          std::enable_if_t<Extent != dynamic_extent, int> = 0>
auto reduction(span<T, Extent> vars, BinaryOperation combiner, const property_list &properties = {}) {
  return falx::detail::describe_reduction<Extent, 1>(vars.data(), falx::detail::algebra_for<T>(combiner),
                                                     properties);
}

template <class T, std::size_t Extent, class BinaryOperation,
          std::enable_if_t<Extent != dynamic_extent && std::is_invocable_v<BinaryOperation, T, T>, int> = 0>
auto reduction(span<T, Extent> vars, const typename falx::detail::undeduced<T>::type &identity,
               BinaryOperation combiner, const property_list &properties = {}) {
  return falx::detail::describe_reduction<Extent, 1>(
      vars.data(), falx::detail::with_identity<T, BinaryOperation>{combiner, identity}, properties);
}

template <class T, int Dimensions, class Allocator, class BinaryOperation>
auto reduction(buffer<T, Dimensions, Allocator> vars, handler &cgh, BinaryOperation combiner,
               const property_list &properties = {}) {
  return sycl::reduction(falx::detail::reduction_target(vars, cgh), combiner, properties);
}

template <class T, int Dimensions, class Allocator, class BinaryOperation,
          std::enable_if_t<std::is_invocable_v<BinaryOperation, T, T>, int> = 0>
auto reduction(buffer<T, Dimensions, Allocator> vars, handler &cgh,
               const typename falx::detail::undeduced<T>::type &identity, BinaryOperation combiner,
               const property_list &properties = {}) {
  return sycl::reduction(falx::detail::reduction_target(vars, cgh), identity, combiner, properties);
}

} // namespace sycl
