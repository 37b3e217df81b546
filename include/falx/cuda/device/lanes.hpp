// Some lanes of a warp, which a mask names. SYCL has no such group, so another implementation serves only
// where those lanes happen to arrive together, and stops the kernel elsewhere.
#pragma once

#include "warps.hpp"

namespace falx::cu {

#ifdef SYCL_IMPLEMENTATION_FALX
using falx::primitive::ballot_among, falx::primitive::barrier_among, falx::primitive::present_lanes;

template <class T> T shuffle_among(unsigned lanes, T value, unsigned source) {
  typename falx::detail::shuffled_words<T>::type words = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (auto &word : words)
    word = falx::primitive::shuffle_among(lanes, word, source);
  __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
  return value;
}

/// Waits for the lanes that have taken the same path.
inline void keep_in_step() {
  falx::primitive::on_gpu() ? barrier_among(present_lanes()) : falx::primitive::sub_group_barrier();
}
#else
inline auto arrivals() { return experimental::this_kernel::get_opportunistic_group(); }

inline unsigned ballot_of_arrivals(bool vote) {
  return sycl::reduce_over_group(arrivals(), unsigned(vote) << lane(), sycl::bit_or<>());
}
inline unsigned present_lanes() { return ballot_of_arrivals(true); }
inline void keep_in_step() { sycl::group_barrier(arrivals()); }

inline void barrier_among(unsigned lanes) {
  if (lanes & ~present_lanes())
    __builtin_trap();
  keep_in_step();
}
inline unsigned ballot_among(unsigned lanes, bool vote) {
  return barrier_among(lanes), ballot_of_arrivals(vote) & lanes;
}
template <class T> T shuffle_among(unsigned lanes, T value, unsigned source) {
  barrier_among(lanes);
  return sycl::select_from_group(arrivals(), value, sycl::popcount(present_lanes() & ((1U << source) - 1)));
}
#endif

/// Reads what other lanes wrote just before, and will write again just after, as if all ran in lock-step.
template <class T> T in_step(const volatile T &element) {
  keep_in_step();
  const T value = element;
  keep_in_step();
  return value;
}

} // namespace falx::cu
