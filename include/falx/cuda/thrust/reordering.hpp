// Thrust's algorithms that sort, select from or search in a range.
#pragma once

#include "reductions.hpp"

namespace falx::cu::algorithms {

template <class Policy, class In, class Keeps, class Out>
Out copy_where(Policy policy, In first, In last, Keeps keeps, Out out) {
  return out + algorithms::result_of<std::size_t>(policy, [&](auto &worker, auto tell) {
           algorithms::select<thrust::iterator_value_t<In>>(worker, last - first,
                                                            algorithms::reader(algorithms::raw(first)), keeps,
                                                            algorithms::writer(algorithms::raw(out)), tell);
         });
}

/// For each value, the first place in a sorted range at which `is_beyond(element, value)` holds.
template <class Policy, class In, class Values, class Out, class Test>
Out find_bounds(Policy policy, In first, In last, Values values, Values end, Out out, Test is_beyond) {
  const auto bound = [=, count = last - first, from = algorithms::raw(first)](auto &&value) mutable {
    return algorithms::bisect(count, [&](std::size_t i) { return is_beyond(from[i], value); });
  };
  return thrust::transform(policy, values, end, out, bound);
}

} // namespace falx::cu::algorithms

namespace thrust {

template <CU_POLICY, class In, class Less = less<>>
void stable_sort(Policy policy, In first, In last, Less is_less = {}) {
  auto worker = policy.worker();
  algorithms::sort<iterator_value_t<In>>(worker, last - first, reader(raw(first)), is_less,
                                         writer(raw(first)));
}
template <CU_POLICY, class Keys, class Values, class Less = less<>>
void stable_sort_by_key(Policy policy, Keys first, Keys last, Values values, Less is_less = {}) {
  auto worker = policy.worker();
  algorithms::sort_pairs(worker, last - first, raw(first), raw(values), raw(first), raw(values), is_less);
}
template <CU_POLICY, class... More> void sort(Policy policy, More... more) {
  thrust::stable_sort(policy, more...);
}
template <CU_POLICY, class... More> void sort_by_key(Policy policy, More... more) {
  thrust::stable_sort_by_key(policy, more...);
}

template <CU_POLICY, class In, class Other, class Out, class Less = less<>>
Out merge(Policy policy, In first, In last, Other other, Other end, Out out, Less is_less = {}) {
  const Out stop = thrust::copy(policy, other, end, thrust::copy(policy, first, last, out));
  return thrust::stable_sort(policy, out, stop, is_less), stop;
}

template <CU_POLICY, class In, class Stencil, class Out, class Test>
Out copy_if(Policy policy, In first, In last, Stencil stencil, Out out, Test test) {
  return algorithms::copy_where(policy, first, last, applied(test, stencil), out);
}
template <CU_POLICY, class In, class Out, class Test>
Out copy_if(Policy policy, In first, In last, Out out, Test test) {
  return thrust::copy_if(policy, first, last, first, out, test);
}
template <CU_POLICY, class In, class Stencil, class Out, class Test>
Out remove_copy_if(Policy policy, In first, In last, Stencil stencil, Out out, Test test) {
  return thrust::copy_if(policy, first, last, stencil, out, std::not_fn(test));
}
template <CU_POLICY, class In, class Out, class Test>
Out remove_copy_if(Policy policy, In first, In last, Out out, Test test) {
  return thrust::remove_copy_if(policy, first, last, first, out, test);
}
template <CU_POLICY, class In, class Out, class T>
Out remove_copy(Policy policy, In first, In last, Out out, T value) {
  return thrust::remove_copy_if(policy, first, last, out, [=](auto &&each) { return each == value; });
}
template <CU_POLICY, class In, class Stencil, class Test>
In remove_if(Policy policy, In first, In last, Stencil stencil, Test test) {
  return thrust::remove_copy_if(policy, first, last, stencil, first, test);
}
template <CU_POLICY, class In, class Test> In remove_if(Policy policy, In first, In last, Test test) {
  return thrust::remove_copy_if(policy, first, last, first, test);
}
template <CU_POLICY, class In, class T> In remove(Policy policy, In first, In last, T value) {
  return thrust::remove_copy(policy, first, last, first, value);
}

template <CU_POLICY, class In, class Stencil, class Test>
In stable_partition(Policy policy, In first, In last, Stencil stencil, Test test) {
  auto worker = policy.worker();
  auto *const rest = worker.template allocate<iterator_value_t<In>>(last - first);
  auto *const end_of_rest = thrust::remove_copy_if(policy, first, last, stencil, rest, test);
  const In middle = thrust::copy_if(policy, first, last, stencil, first, test);
  return thrust::copy(policy, rest, end_of_rest, middle), middle;
}
template <CU_POLICY, class In, class Test> In stable_partition(Policy policy, In first, In last, Test test) {
  return thrust::stable_partition(policy, first, last, first, test);
}
template <CU_POLICY, class... More> auto partition(Policy policy, More... more) {
  return thrust::stable_partition(policy, more...);
}

template <CU_POLICY, class In, class Out, class Equal = equal_to<>>
Out unique_copy(Policy policy, In first, In last, Out out, Equal is_equal = {}) {
  return algorithms::copy_where(policy, first, last, algorithms::begins_run(first, is_equal), out);
}
template <CU_POLICY, class In, class Equal = equal_to<>>
In unique(Policy policy, In first, In last, Equal is_equal = {}) {
  return thrust::unique_copy(policy, first, last, first, is_equal);
}
template <CU_POLICY, class Keys, class In, class KeysOut, class Out, class Equal = equal_to<>>
pair<KeysOut, Out> unique_by_key_copy(Policy policy, Keys first, Keys last, In in, KeysOut keys_out, Out out,
                                      Equal is_equal = {}) {
  const Out end =
      algorithms::copy_where(policy, in, in + (last - first), algorithms::begins_run(first, is_equal), out);
  return {thrust::unique_copy(policy, first, last, keys_out, is_equal), end};
}
template <CU_POLICY, class Keys, class In, class Equal = equal_to<>>
pair<Keys, In> unique_by_key(Policy policy, Keys first, Keys last, In in, Equal is_equal = {}) {
  return thrust::unique_by_key_copy(policy, first, last, in, first, in, is_equal);
}

/// `is_beyond` is an expression of `element`, `value` and `is_less`.
#define CU_BOUND(name, is_beyond)                                                                            \
  template <CU_POLICY, class In, class Values, class Out, class Less = less<>>                               \
  Out name(Policy policy, In first, In last, Values values, Values end, Out out, Less is_less = {}) {        \
    return algorithms::find_bounds(policy, first, last, values, end, out,                                    \
                                   [=](auto &&element, auto &&value) mutable { return is_beyond; });         \
  }                                                                                                          \
  template <CU_POLICY, class In, class T, class Less = less<>>                                               \
  In name(Policy policy, In first, In last, T value, Less is_less = {}) {                                    \
    auto worker = policy.worker();                                                                           \
    auto *const place = worker.template allocate<std::size_t>(1);                                            \
    thrust::name(policy, first, last, constant_iterator<T>(value), constant_iterator<T>(value, 1), place,    \
                 is_less);                                                                                   \
    return first + worker.fetch(place);                                                                      \
  }
CU_BOUND(lower_bound, !is_less(element, value))
CU_BOUND(upper_bound, is_less(value, element))
#undef CU_BOUND

template <CU_POLICY, class In, class T, class Less = less<>>
bool binary_search(Policy policy, In first, In last, T value, Less is_less = {}) {
  return thrust::lower_bound(policy, first, last, value, is_less) !=
         thrust::upper_bound(policy, first, last, value, is_less);
}

// clang-format off
CU_WITHOUT_POLICY(sort) CU_WITHOUT_POLICY(stable_sort) CU_WITHOUT_POLICY(sort_by_key)
CU_WITHOUT_POLICY(stable_sort_by_key) CU_WITHOUT_POLICY(merge) CU_WITHOUT_POLICY(copy_if) CU_WITHOUT_POLICY(remove)
CU_WITHOUT_POLICY(remove_if) CU_WITHOUT_POLICY(remove_copy) CU_WITHOUT_POLICY(remove_copy_if)
CU_WITHOUT_POLICY(partition) CU_WITHOUT_POLICY(stable_partition) CU_WITHOUT_POLICY(unique)
CU_WITHOUT_POLICY(unique_copy) CU_WITHOUT_POLICY(unique_by_key) CU_WITHOUT_POLICY(unique_by_key_copy)
CU_WITHOUT_POLICY(lower_bound) CU_WITHOUT_POLICY(upper_bound) CU_WITHOUT_POLICY(binary_search)
// clang-format on

} // namespace thrust
