// cuRAND in kernels. Its integers and uniform numbers are NVIDIA's, and its normal ones are to within
// rounding.
#pragma once

#include <falx/cuda/common/vectors.hpp>
#include <falx/cuda/device/generators.hpp>

namespace falx::cu {

/// Normal numbers come in pairs, so the second waits here.
template <class Generator> struct random_state {
  Generator generator;
  bool has_spare, has_wide_spare;
  float spare;
  double wide_spare;
};

/// `angle` counts turns.
template <class Pair, class Real> Pair box_muller(Real uniform, Real angle) {
  const Real radius = sycl::sqrt(-2 * sycl::log(uniform));
  return {radius * sycl::sinpi(2 * angle), radius * sycl::cospi(2 * angle)};
}

template <class Real, class Draw> Real one_of_pair(bool &has_spare, Real &spare, Draw draw) {
  if (std::exchange(has_spare, !has_spare))
    return spare;
  const auto pair = draw();
  return spare = pair.y, pair.x;
}

template <class Generator> double uniform_of_53_bits(Generator &generator) {
  const uint64_t low = generator.next();
  return double(low ^ uint64_t{generator.next()} << 21) * 0x1p-53 + 0x1p-54;
}

template <class Generator> inline constexpr bool is_mrg = std::is_same_v<Generator, mrg32k3a>;

} // namespace falx::cu

// Programs declare these structs for themselves.
struct curandStateXORWOW : falx::cu::random_state<falx::cu::xorwow> {};
struct curandStateMRG32k3a : falx::cu::random_state<falx::cu::mrg32k3a> {};
struct curandStatePhilox4_32_10 : falx::cu::random_state<falx::cu::philox> {};
using curandState = curandStateXORWOW;
using curandState_t = curandStateXORWOW;
using curandStateXORWOW_t = curandStateXORWOW;
using curandStateMRG32k3a_t = curandStateMRG32k3a;
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;

inline namespace falx_cuda {

#define CU_STATE falx::cu::random_state<G> *state

template <class G> void skipahead(unsigned long long count, CU_STATE) { state->generator.skip(count); }
template <class G> void skipahead_subsequence(unsigned long long count, CU_STATE) {
  state->generator.skip_sequences(count);
}
template <class G> void skipahead_sequence(unsigned long long count, CU_STATE) {
  static_assert(!falx::cu::is_mrg<G>, "Falx can skip only subsequences of MRG32k3a");
  state->generator.skip_sequences(count);
}
template <class G>
void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset, CU_STATE) {
  *state = {};
  state->generator.seed(seed);
  state->generator.skip_sequences(sequence);
  state->generator.skip(offset);
}

template <class G> unsigned curand(CU_STATE) {
  const unsigned number = state->generator.next();
  constexpr double to_32_bits = 1.000000048662;
  return falx::cu::is_mrg<G> ? unsigned(sycl::fmin(number * to_32_bits, double(UINT_MAX))) : number;
}

// These exclude 0 and include 1.
template <class G> double curand_uniform_double(CU_STATE) {
  if constexpr (falx::cu::is_mrg<G>)
    return state->generator.next() * (1.0 / G::modulus);
  else if constexpr (std::is_same_v<G, falx::cu::philox>)
    return state->generator.next() * 0x1p-32 + 0x1p-32;
  else
    return falx::cu::uniform_of_53_bits(state->generator);
}
template <class G> float curand_uniform(CU_STATE) {
  if constexpr (falx::cu::is_mrg<G>)
    return float(curand_uniform_double(state));
  else
    return float(curand(state)) * 0x1p-32F + 0x1p-33F;
}

template <class G> float2 curand_normal2(CU_STATE) {
  const float uniform = curand_uniform(state);
  return falx::cu::box_muller<float2>(uniform, curand_uniform(state));
}
template <class G> double2 curand_normal2_double(CU_STATE) {
  const auto draw = [&] {
    return falx::cu::is_mrg<G> ? curand_uniform_double(state)
                               : falx::cu::uniform_of_53_bits(state->generator);
  };
  const double uniform = draw();
  return falx::cu::box_muller<double2>(uniform, draw());
}
template <class G> float curand_normal(CU_STATE) {
  return falx::cu::one_of_pair(state->has_spare, state->spare, [&] { return curand_normal2(state); });
}
template <class G> double curand_normal_double(CU_STATE) {
  return falx::cu::one_of_pair(state->has_wide_spare, state->wide_spare,
                               [&] { return curand_normal2_double(state); });
}
template <class G> float curand_log_normal(CU_STATE, float mean, float deviation) {
  return sycl::exp(mean + deviation * curand_normal(state));
}
template <class G> double curand_log_normal_double(CU_STATE, double mean, double deviation) {
  return sycl::exp(mean + deviation * curand_normal_double(state));
}

#undef CU_STATE

inline uint4 curand4(curandStatePhilox4_32_10 *state) {
  return {curand(state), curand(state), curand(state), curand(state)};
}
inline float4 curand_uniform4(curandStatePhilox4_32_10 *state) {
  return {curand_uniform(state), curand_uniform(state), curand_uniform(state), curand_uniform(state)};
}
inline double2 curand_uniform2_double(curandStatePhilox4_32_10 *state) {
  return {falx::cu::uniform_of_53_bits(state->generator), falx::cu::uniform_of_53_bits(state->generator)};
}
inline float4 curand_normal4(curandStatePhilox4_32_10 *state) {
  const float2 first = curand_normal2(state), second = curand_normal2(state);
  return {first.x, first.y, second.x, second.y};
}

} // namespace falx_cuda
