// Thrust's generators and distributions, which give the same numbers as NVIDIA's.
#pragma once

#include "../device/math.hpp"

namespace thrust {
inline namespace random {

/// Park and Miller's, with a jump in logarithmic time, since each thread discards up to its own index.
template <uint64_t Multiplier> class minimal_standard {
  static constexpr uint64_t modulus = 2147483647;

public:
  using result_type = uint32_t;
  static constexpr result_type min = 1, max = modulus - 1, default_seed = 1;

  explicit minimal_standard(result_type first = default_seed) { seed(first); }
  void seed(result_type first = default_seed) { state_ = std::max<result_type>(first % modulus, 1); }

  result_type operator()() { return state_ = result_type(state_ * Multiplier % modulus); }
  void discard(unsigned long long count) {
    for (uint64_t power = Multiplier; count != 0; count /= 2, power = power * power % modulus)
      if (count % 2 != 0)
        state_ = result_type(state_ * power % modulus);
  }

private:
  result_type state_;
};

using minstd_rand0 = minimal_standard<16807>;
using minstd_rand = minimal_standard<48271>;
using default_random_engine = minstd_rand;

template <class Real = double> class uniform_real_distribution {
public:
  using result_type = Real;
  explicit uniform_real_distribution(Real low = 0, Real high = 1) : low_(low), high_(high) {}

  template <class Engine> Real operator()(Engine &engine) const {
    return Real(engine() - Engine::min) / (1 + Real(Engine::max - Engine::min)) * (high_ - low_) + low_;
  }

private:
  Real low_, high_;
};

template <class Integer = int> class uniform_int_distribution {
public:
  using result_type = Integer;
  explicit uniform_int_distribution(Integer low = 0, Integer high = std::numeric_limits<Integer>::max())
      : reals_(low, double(high) + 1) {}

  template <class Engine> Integer operator()(Engine &engine) const { return Integer(reals_(engine)); }

private:
  uniform_real_distribution<double> reals_;
};

template <class Real = double> class normal_distribution {
public:
  using result_type = Real;
  explicit normal_distribution(Real mean = 0, Real deviation = 1) : mean_(mean), deviation_(deviation) {}

  /// By inversion, from the nearer tail.
  template <class Engine> Real operator()(Engine &engine) const {
    constexpr auto range = Engine::max - Engine::min;
    const auto drawn = engine() - Engine::min;
    const double tail = 2 * (std::min(drawn, range - drawn) + 0.5) / range;
    const double distance = M_SQRT2 * falx::cu::inverse_erf(1 - tail, tail, 2 - tail);
    return mean_ + deviation_ * Real(drawn > range / 2 ? distance : -distance);
  }

private:
  Real mean_, deviation_;
};

} // namespace random
} // namespace thrust
