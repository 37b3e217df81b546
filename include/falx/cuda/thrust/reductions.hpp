// Thrust's reductions, searches and scans.
#pragma once

#include "elementwise.hpp"

namespace falx::cu::algorithms {

/// Gives the host what `algorithm(worker, write)` leaves by `write(0, result)`.
template <class T, class Policy, class Algorithm> T result_of(Policy policy, Algorithm algorithm) {
  auto worker = policy.worker();
  T *const result = worker.template allocate<T>(1);
  algorithm(worker, [result](std::size_t, const T &value) { new (result) T(value); });
  return worker.fetch(result);
}

/// `function` of an element of each range, as a function of their index.
template <class Function, class... Ranges> auto applied(Function function, Ranges... ranges) {
  return [&](auto... plain) {
    return [=](std::size_t i) mutable { return function(plain[i]...); };
  }(algorithms::raw(ranges)...);
}

template <class T, class Policy, class Read, class Combine>
T total(Policy policy, std::size_t count, Read read, T start, Combine combine) {
  return algorithms::result_of<T>(policy, [&](auto &worker, auto write) {
    algorithms::reduce<T>(worker, count, read, start, combine, write);
  });
}

/// The first index for which `holds` does, or `count`.
template <class Policy, class Test> std::size_t first_index(Policy policy, std::size_t count, Test holds) {
  return algorithms::total(
      policy, count, [=](std::size_t i) mutable { return holds(i) ? i : count; }, count, thrust::minimum<>());
}

/// Whether an element's key differs from the one before.
template <class Keys, class Equal> auto begins_run(Keys keys, Equal equal) {
  return [equal, from = algorithms::raw(keys)](std::size_t i) mutable {
    return i == 0 || !equal(from[i - 1], from[i]);
  };
}

} // namespace falx::cu::algorithms

namespace thrust {

using algorithms::applied, algorithms::raw, algorithms::reader, algorithms::writer;

template <CU_POLICY, class In, class T = iterator_value_t<In>, class Combine = plus<T>>
T reduce(Policy policy, In first, In last, T start = T(), Combine combine = {}) {
  return algorithms::total(policy, last - first, reader(raw(first)), start, combine);
}
template <CU_POLICY, class In, class Function, class T, class Combine>
T transform_reduce(Policy policy, In first, In last, Function function, T start, Combine combine) {
  return algorithms::total(policy, last - first, applied(function, first), start, combine);
}
template <CU_POLICY, class In, class Other, class T, class Combine = plus<T>, class Multiply = multiplies<T>>
T inner_product(Policy policy, In first, In last, Other other, T start, Combine combine = {},
                Multiply multiply = {}) {
  return algorithms::total(policy, last - first, applied(multiply, first, other), start, combine);
}
template <CU_POLICY, class In, class Test>
std::ptrdiff_t count_if(Policy policy, In first, In last, Test test) {
  const auto one_if = [=](auto &&each) mutable { return std::ptrdiff_t(bool(test(each))); };
  return thrust::transform_reduce(policy, first, last, one_if, std::ptrdiff_t{0}, plus<>());
}
template <CU_POLICY, class In, class T> std::ptrdiff_t count(Policy policy, In first, In last, T value) {
  return thrust::count_if(policy, first, last, [=](auto &&each) { return each == value; });
}

template <CU_POLICY, class In, class Less = less<>>
In min_element(Policy policy, In first, In last, Less is_less = {}) {
  if (first == last)
    return last;
  return first + algorithms::result_of<std::size_t>(policy, [&](auto &worker, auto write) {
           algorithms::find_least<iterator_value_t<In>>(
               worker, last - first, reader(raw(first)), is_less,
               [=](std::size_t, const auto &found) { write(0, found.key); });
         });
}
template <CU_POLICY, class In, class Less = less<>>
In max_element(Policy policy, In first, In last, Less is_less = {}) {
  return thrust::min_element(policy, first, last,
                             [=](const auto &a, const auto &b) mutable { return is_less(b, a); });
}
template <CU_POLICY, class In, class Less = less<>>
pair<In, In> minmax_element(Policy policy, In first, In last, Less is_less = {}) {
  return {thrust::min_element(policy, first, last, is_less),
          thrust::max_element(policy, first, last, is_less)};
}

template <CU_POLICY, class In, class Test> In find_if(Policy policy, In first, In last, Test test) {
  return first + algorithms::first_index(policy, last - first, applied(test, first));
}
template <CU_POLICY, class In, class Test> In find_if_not(Policy policy, In first, In last, Test test) {
  return thrust::find_if(policy, first, last, std::not_fn(test));
}
template <CU_POLICY, class In, class T> In find(Policy policy, In first, In last, T value) {
  return thrust::find_if(policy, first, last, [=](auto &&each) { return each == value; });
}
template <CU_POLICY, class In, class Test> bool any_of(Policy policy, In first, In last, Test test) {
  return thrust::find_if(policy, first, last, test) != last;
}
template <CU_POLICY, class In, class Test> bool none_of(Policy policy, In first, In last, Test test) {
  return !thrust::any_of(policy, first, last, test);
}
template <CU_POLICY, class In, class Test> bool all_of(Policy policy, In first, In last, Test test) {
  return !thrust::any_of(policy, first, last, std::not_fn(test));
}
template <CU_POLICY, class In, class Other, class Equal = equal_to<>>
pair<In, Other> mismatch(Policy policy, In first, In last, Other other, Equal is_equal = {}) {
  const std::size_t place =
      algorithms::first_index(policy, last - first, applied(std::not_fn(is_equal), first, other));
  return {first + place, other + place};
}
template <CU_POLICY, class In, class Other, class Equal = equal_to<>>
bool equal(Policy policy, In first, In last, Other other, Equal is_equal = {}) {
  return thrust::mismatch(policy, first, last, other, is_equal).first == last;
}
template <CU_POLICY, class In, class Less = less<>>
bool is_sorted(Policy policy, In first, In last, Less is_less = {}) {
  return first == last || thrust::equal(policy, first + 1, last, first, std::not_fn(is_less));
}

template <CU_POLICY, class In, class Out, class Combine = plus<>>
Out inclusive_scan(Policy policy, In first, In last, Out out, Combine combine = {}) {
  using total = iterator_value_t<In>;
  auto worker = policy.worker();
  algorithms::scan<total>(
      worker, last - first, reader(raw(first)), combine,
      [to = raw(out)](std::size_t i, const total &, const total &through) mutable { to[i] = through; });
  return out + (last - first);
}
template <CU_POLICY, class In, class Out, class T = iterator_value_t<In>, class Combine = plus<>>
Out exclusive_scan(Policy policy, In first, In last, Out out, T start = T(), Combine combine = {}) {
  auto worker = policy.worker();
  algorithms::scan<T>(worker, last - first, reader(raw(first)), combine,
                      [=, to = raw(out)](std::size_t i, const T &before, const T &) mutable {
                        to[i] = i == 0 ? start : T(combine(start, before));
                      });
  return out + (last - first);
}
template <CU_POLICY, class In, class Out, class Function, class Combine>
Out transform_inclusive_scan(Policy policy, In first, In last, Out out, Function function, Combine combine) {
  const auto changed = thrust::make_transform_iterator(first, function);
  return thrust::inclusive_scan(policy, changed, changed + (last - first), out, combine);
}
template <CU_POLICY, class In, class Out, class Function, class T, class Combine>
Out transform_exclusive_scan(Policy policy, In first, In last, Out out, Function function, T start,
                             Combine combine) {
  const auto changed = thrust::make_transform_iterator(first, function);
  return thrust::exclusive_scan(policy, changed, changed + (last - first), out, start, combine);
}

/// The output may be the keys, so where their runs begin is noted first.
template <class Worker, class Keys, class Equal>
const bool *starts_of_runs(Worker &worker, Keys first, Keys last, Equal is_equal) {
  bool *const starts = worker.template allocate<bool>(last - first);
  worker.each(last - first, [=, begins = algorithms::begins_run(first, is_equal)](std::size_t i) mutable {
    starts[i] = begins(i);
  });
  return starts;
}

template <CU_POLICY, class Keys, class In, class Out, class Equal = equal_to<>, class Combine = plus<>>
Out inclusive_scan_by_key(Policy policy, Keys first, Keys last, In in, Out out, Equal is_equal = {},
                          Combine combine = {}) {
  using total = iterator_value_t<In>;
  auto worker = policy.worker();
  algorithms::scan_segments<total>(
      worker, last - first, reader(thrust::starts_of_runs(worker, first, last, is_equal)), reader(raw(in)),
      combine, [to = raw(out)](std::size_t i, std::size_t, const total &, const total &through) mutable {
        to[i] = through;
      });
  return out + (last - first);
}
template <CU_POLICY, class Keys, class In, class Out, class T = iterator_value_t<In>,
          class Equal = equal_to<>, class Combine = plus<>>
Out exclusive_scan_by_key(Policy policy, Keys first, Keys last, In in, Out out, T start = T(),
                          Equal is_equal = {}, Combine combine = {}) {
  auto worker = policy.worker();
  const bool *const starts = thrust::starts_of_runs(worker, first, last, is_equal);
  algorithms::scan_segments<T>(
      worker, last - first, reader(starts), reader(raw(in)), combine,
      [=, to = raw(out)](std::size_t i, std::size_t, const T &before, const T &) mutable {
        to[i] = starts[i] ? start : T(combine(start, before));
      });
  return out + (last - first);
}
template <CU_POLICY, class Keys, class In, class KeysOut, class Out, class Equal = equal_to<>,
          class Combine = plus<>>
pair<KeysOut, Out> reduce_by_key(Policy policy, Keys first, Keys last, In in, KeysOut keys_out, Out out,
                                 Equal is_equal = {}, Combine combine = {}) {
  const auto runs = algorithms::result_of<std::size_t>(policy, [&](auto &worker, auto tell) {
    algorithms::reduce_runs<iterator_value_t<In>>(worker, last - first, raw(first), reader(raw(in)),
                                                  raw(keys_out), raw(out), is_equal, combine, tell);
  });
  return {keys_out + runs, out + runs};
}

// clang-format off
CU_WITHOUT_POLICY(reduce) CU_WITHOUT_POLICY(transform_reduce) CU_WITHOUT_POLICY(inner_product)
CU_WITHOUT_POLICY(count) CU_WITHOUT_POLICY(count_if) CU_WITHOUT_POLICY(min_element) CU_WITHOUT_POLICY(max_element)
CU_WITHOUT_POLICY(minmax_element) CU_WITHOUT_POLICY(find) CU_WITHOUT_POLICY(find_if) CU_WITHOUT_POLICY(find_if_not)
CU_WITHOUT_POLICY(any_of) CU_WITHOUT_POLICY(none_of) CU_WITHOUT_POLICY(all_of) CU_WITHOUT_POLICY(mismatch)
CU_WITHOUT_POLICY(equal) CU_WITHOUT_POLICY(is_sorted) CU_WITHOUT_POLICY(inclusive_scan)
CU_WITHOUT_POLICY(exclusive_scan) CU_WITHOUT_POLICY(transform_inclusive_scan)
CU_WITHOUT_POLICY(transform_exclusive_scan) CU_WITHOUT_POLICY(inclusive_scan_by_key)
CU_WITHOUT_POLICY(exclusive_scan_by_key) CU_WITHOUT_POLICY(reduce_by_key)
// clang-format on

} // namespace thrust
