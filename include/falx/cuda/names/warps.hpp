// Shuffles, votes and reductions among the lanes that a mask names. The whole warp takes SYCL's faster way.
#pragma once

#include <falx/cuda/device/lanes.hpp>

namespace falx::cu {

inline constexpr unsigned whole_warp = ~0U;

/// The lane whose value the caller gets, which is its own if `other` is beyond its segment of `width` lanes.
inline unsigned lane_within(unsigned other, int width) {
  return ((other ^ lane()) & ~unsigned(width - 1)) == 0 ? other : lane();
}

template <class T, class Combine> T reduce_among(unsigned lanes, T value, Combine combine) {
  if (lanes == whole_warp)
    return sycl::reduce_over_group(sub_group(), value, combine);
  T result = cu::shuffle_among(lanes, value, sycl::ctz(lanes));
  for (unsigned rest = lanes & (lanes - 1); rest != 0; rest &= rest - 1)
    result = combine(result, cu::shuffle_among(lanes, value, sycl::ctz(rest)));
  return result;
}

} // namespace falx::cu

inline namespace falx_cuda {

inline unsigned __activemask() { return falx::cu::present_lanes(); }

CU_INLINE void __syncwarp(unsigned lanes = falx::cu::whole_warp) {
  lanes == falx::cu::whole_warp ? sycl::group_barrier(falx::cu::sub_group()) : falx::cu::barrier_among(lanes);
}

CU_INLINE unsigned __ballot_sync(unsigned lanes, int vote) {
  return lanes == falx::cu::whole_warp ? falx::cu::ballot(vote) : falx::cu::ballot_among(lanes, vote);
}
CU_INLINE int __any_sync(unsigned lanes, int vote) { return __ballot_sync(lanes, vote) != 0; }
CU_INLINE int __all_sync(unsigned lanes, int vote) { return __ballot_sync(lanes, !vote) == 0; }
CU_INLINE int __uni_sync(unsigned lanes, int vote) {
  return __all_sync(lanes, vote) | __all_sync(lanes, !vote);
}

#define FALX_CUDA_SHUFFLE(name, Operand, whole, source)                                                      \
  template <class T>                                                                                         \
  CU_INLINE falx::cu::shuffled<T> name(unsigned lanes, T value, Operand operand, int width = 32) {           \
    using namespace falx::cu;                                                                                \
    const unsigned own = lane(), step = operand % 32U;                                                       \
    return lanes == whole_warp ? falx::cu::whole(value, operand, width)                                      \
                               : falx::cu::shuffle_among(lanes, value, source);                              \
  }
FALX_CUDA_SHUFFLE(__shfl_sync, int, shuffle, (own & ~(width - 1)) | (step & (width - 1)))
FALX_CUDA_SHUFFLE(__shfl_up_sync, unsigned, shuffle_up, lane_within(own - step, width))
FALX_CUDA_SHUFFLE(__shfl_down_sync, unsigned, shuffle_down, lane_within(own + step, width))
FALX_CUDA_SHUFFLE(__shfl_xor_sync, int, shuffle_xor, (own ^ step) <= (own | (width - 1)) ? own ^ step : own)
#undef FALX_CUDA_SHUFFLE

// The forms that GPUs before Volta had.
inline unsigned __ballot(int vote) { return falx::cu::ballot(vote); }
inline int __any(int vote) { return __ballot(vote) != 0; }
inline int __all(int vote) { return __ballot(!vote) == 0; }
template <class T> auto __shfl(T value, int source, int width = 32) {
  return falx::cu::shuffle(value, source, width);
}
template <class T> auto __shfl_up(T value, unsigned delta, int width = 32) {
  return falx::cu::shuffle_up(value, delta, width);
}
template <class T> auto __shfl_down(T value, unsigned delta, int width = 32) {
  return falx::cu::shuffle_down(value, delta, width);
}
template <class T> auto __shfl_xor(T value, int bits, int width = 32) {
  return falx::cu::shuffle_xor(value, bits, width);
}

template <class T> unsigned __match_any_sync(unsigned lanes, T value) {
  if (lanes == falx::cu::whole_warp)
    return falx::cu::match_any(value);
  const auto bits = falx::cu::bits_of(value);
  unsigned alike = 0;
  for (unsigned rest = lanes; rest != 0; rest &= rest - 1)
    alike |= falx::cu::shuffle_among(lanes, bits, sycl::ctz(rest)) == bits ? rest & -rest : 0;
  return alike;
}
template <class T> unsigned __match_all_sync(unsigned lanes, T value, int *agree) {
  *agree = __match_any_sync(lanes, value) == __ballot_sync(lanes, 1);
  return *agree ? lanes : 0;
}

#define FALX_CUDA_REDUCTION(name, T, combine)                                                                \
  CU_INLINE T __reduce_##name##_sync(unsigned lanes, T value) {                                              \
    return falx::cu::reduce_among(lanes, value, sycl::combine<T>());                                         \
  }
FALX_CUDA_REDUCTION(add, int, plus)
FALX_CUDA_REDUCTION(min, int, minimum)
FALX_CUDA_REDUCTION(max, int, maximum)
FALX_CUDA_REDUCTION(add, unsigned, plus)
FALX_CUDA_REDUCTION(min, unsigned, minimum)
FALX_CUDA_REDUCTION(max, unsigned, maximum)
FALX_CUDA_REDUCTION(and, unsigned, bit_and)
FALX_CUDA_REDUCTION(or, unsigned, bit_or)
FALX_CUDA_REDUCTION(xor, unsigned, bit_xor)
#undef FALX_CUDA_REDUCTION

} // namespace falx_cuda
