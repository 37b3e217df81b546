// Thrust's algorithms that treat each element by itself.
#pragma once

#include "../algorithms/patterns.hpp"
#include "memory.hpp"

namespace falx::cu::algorithms {

/// Calls `function` with an element of each range, and gives the end of the first.
template <class Policy, class Function, class First, class... More>
First for_all(Policy policy, std::size_t count, Function function, First first, More... more) {
  [&](auto... ranges) {
    policy.worker().each(count, [=](std::size_t i) mutable { function(ranges[i]...); });
  }(algorithms::raw(first), algorithms::raw(more)...);
  return first + count;
}

inline thrust::counting_iterator<std::ptrdiff_t> indices() { return {}; }

template <class Policy, class In, class Out> Out assign(Policy policy, std::size_t count, In in, Out out) {
  return algorithms::for_all(policy, count, [](auto &&to, auto &&from) { to = from; }, out, in);
}

template <class Iterator, class T>
inline constexpr bool is_array_of =
    std::is_convertible_v<decltype(algorithms::raw(std::declval<Iterator>())), const T *> ||
    (std::is_convertible_v<Iterator, typename std::vector<T>::const_iterator> && !std::is_same_v<T, bool>);

/// A copy in which either range may be on either side. One that is not an array goes through one.
template <class In, class Out> Out transfer(In first, In last, Out out, cudaStream_t stream) {
  constexpr bool from_host = side_of<In>() == side::host, to_host = side_of<Out>() == side::host;
  if constexpr (to_host && side_of<In>() != side::device) {
    return std::copy(first, last, out);
  } else {
    using element = thrust::iterator_value_t<std::conditional_t<from_host, Out, In>>;
    const std::size_t count = std::distance(first, last);
    if (count == 0)
      return out;
    if constexpr (is_array_of<In, element> && is_array_of<Out, element>) {
      algorithms::move_bytes(&*algorithms::raw(out), &*algorithms::raw(first), count * sizeof(element),
                             stream);
      return out + count;
    } else if constexpr (!from_host && !to_host) {
      return algorithms::assign(device_policy{stream}, count, first, out);
    } else if constexpr (from_host ? !is_array_of<In, element> : is_array_of<In, element>) {
      serial_worker host;
      element *const staged = host.allocate<element>(count);
      algorithms::transfer(first, last, staged, stream);
      return algorithms::transfer(staged, staged + count, out, stream);
    } else {
      blocking_worker device(stream);
      const thrust::device_ptr<element> staged(device.allocate<element>(count));
      algorithms::transfer(first, last, staged, stream);
      return algorithms::transfer(staged, staged + count, out, stream);
    }
  }
}

} // namespace falx::cu::algorithms

namespace thrust {

using algorithms::for_all;

template <class In, class Out> Out copy(In first, In last, Out out) {
  return algorithms::transfer(first, last, out, nullptr);
}
template <CU_POLICY, class In, class Out> Out copy(Policy policy, In first, In last, Out out) {
  return algorithms::assign(policy, last - first, first, out);
}
template <class In, class Size, class Out> Out copy_n(In first, Size count, Out out) {
  return thrust::copy(first, first + count, out);
}
template <CU_POLICY, class In, class Out> Out copy_n(Policy policy, In first, std::size_t count, Out out) {
  return algorithms::assign(policy, count, first, out);
}

template <CU_POLICY, class In, class Function>
In for_each(Policy policy, In first, In last, Function function) {
  return for_all(policy, last - first, function, first);
}
template <CU_POLICY, class In, class Function>
In for_each_n(Policy policy, In first, std::size_t count, Function function) {
  return for_all(policy, count, function, first);
}

template <CU_POLICY, class In, class Out, class Function>
Out transform(Policy policy, In first, In last, Out out, Function function) {
  return for_all(
      policy, last - first, [=](auto &&to, auto &&from) mutable { to = function(from); }, out, first);
}
template <CU_POLICY, class In, class Other, class Out, class Function>
Out transform(Policy policy, In first, In last, Other other, Out out, Function function) {
  return for_all(
      policy, last - first, [=](auto &&to, auto &&a, auto &&b) mutable { to = function(a, b); }, out, first,
      other);
}
template <CU_POLICY, class In, class Stencil, class Out, class Function, class Test>
Out transform_if(Policy policy, In first, In last, Stencil stencil, Out out, Function function, Test test) {
  const auto change = [=](auto &&to, auto &&from, auto &&tested) mutable {
    if (test(tested))
      to = function(from);
  };
  return for_all(policy, last - first, change, out, first, stencil);
}
template <CU_POLICY, class In, class Out, class Function, class Test>
Out transform_if(Policy policy, In first, In last, Out out, Function function, Test test) {
  return thrust::transform_if(policy, first, last, first, out, function, test);
}

template <CU_POLICY, class Out, class T> Out fill_n(Policy policy, Out first, std::size_t count, T value) {
  return algorithms::assign(policy, count, constant_iterator<T>(value), first);
}
template <CU_POLICY, class Out, class T> void fill(Policy policy, Out first, Out last, T value) {
  thrust::fill_n(policy, first, last - first, value);
}
template <CU_POLICY, class Out, class Function>
void tabulate(Policy policy, Out first, Out last, Function function) {
  thrust::transform(policy, algorithms::indices(), algorithms::indices() + (last - first), first, function);
}
template <CU_POLICY, class Out, class T = iterator_value_t<Out>>
void sequence(Policy policy, Out first, Out last, T start = T(0), T step = T(1)) {
  thrust::tabulate(policy, first, last, [=](std::ptrdiff_t i) { return start + step * T(i); });
}
template <CU_POLICY, class Out, class Function>
Out generate_n(Policy policy, Out first, std::size_t count, Function function) {
  return for_all(policy, count, [=](auto &&to) mutable { to = function(); }, first);
}
template <CU_POLICY, class Out, class Function>
void generate(Policy policy, Out first, Out last, Function function) {
  thrust::generate_n(policy, first, last - first, function);
}

template <CU_POLICY, class Out, class Stencil, class Test, class T>
void replace_if(Policy policy, Out first, Out last, Stencil stencil, Test test, T value) {
  thrust::transform_if(policy, first, last, stencil, first, [=](auto && /*old*/) { return value; }, test);
}
template <CU_POLICY, class Out, class Test, class T>
void replace_if(Policy policy, Out first, Out last, Test test, T value) {
  thrust::replace_if(policy, first, last, first, test, value);
}
template <CU_POLICY, class Out, class T> void replace(Policy policy, Out first, Out last, T old, T value) {
  thrust::replace_if(policy, first, last, [=](auto &&each) { return each == old; }, value);
}

template <CU_POLICY, class Map, class In, class Out>
Out gather(Policy policy, Map first, Map last, In in, Out out) {
  return algorithms::assign(policy, last - first, thrust::make_permutation_iterator(in, first), out);
}
template <CU_POLICY, class In, class Map, class Out>
void scatter(Policy policy, In first, In last, Map map, Out out) {
  algorithms::assign(policy, last - first, first, thrust::make_permutation_iterator(out, map));
}
template <CU_POLICY, class In, class Map, class Stencil, class Out, class Test = identity<>>
void scatter_if(Policy policy, In first, In last, Map map, Stencil stencil, Out out, Test test = {}) {
  thrust::transform_if(policy, first, last, stencil, thrust::make_permutation_iterator(out, map),
                       identity<>(), test);
}

template <CU_POLICY, class In, class Other> Other swap_ranges(Policy policy, In first, In last, Other other) {
  const auto exchange = [](auto &&a, auto &&b) {
    const iterator_value_t<Other> kept = a;
    a = b, b = kept;
  };
  return for_all(policy, last - first, exchange, other, first);
}
template <CU_POLICY, class In> void reverse(Policy policy, In first, In last) {
  thrust::swap_ranges(policy, first, first + (last - first) / 2, thrust::make_reverse_iterator(last));
}
template <CU_POLICY, class In, class Out> Out reverse_copy(Policy policy, In first, In last, Out out) {
  return algorithms::assign(policy, last - first, thrust::make_reverse_iterator(last), out);
}

template <CU_POLICY, class In, class Out, class Function = minus<>>
Out adjacent_difference(Policy policy, In first, In last, Out out, Function function = {}) {
  auto worker = policy.worker();
  auto *const kept =
      worker.template allocate<iterator_value_t<In>>(last - first); // The output may be the input.
  algorithms::assign(policy, last - first, first, kept);
  const auto difference = [=](auto &&to, std::ptrdiff_t i) mutable {
    if (i == 0)
      to = kept[0];
    else
      to = function(kept[i], kept[i - 1]);
  };
  return for_all(policy, last - first, difference, out, algorithms::indices());
}

// clang-format off
CU_WITHOUT_POLICY(for_each) CU_WITHOUT_POLICY(for_each_n) CU_WITHOUT_POLICY(transform)
CU_WITHOUT_POLICY(transform_if) CU_WITHOUT_POLICY(fill) CU_WITHOUT_POLICY(fill_n) CU_WITHOUT_POLICY(tabulate)
CU_WITHOUT_POLICY(sequence) CU_WITHOUT_POLICY(generate) CU_WITHOUT_POLICY(generate_n) CU_WITHOUT_POLICY(replace)
CU_WITHOUT_POLICY(replace_if) CU_WITHOUT_POLICY(gather) CU_WITHOUT_POLICY(scatter) CU_WITHOUT_POLICY(scatter_if)
CU_WITHOUT_POLICY(swap_ranges) CU_WITHOUT_POLICY(reverse) CU_WITHOUT_POLICY(reverse_copy)
CU_WITHOUT_POLICY(adjacent_difference)
// clang-format on

} // namespace thrust
