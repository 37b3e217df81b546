// The generators behind cuRAND's states. Seeds, sequences and offsets select the numbers that NVIDIA's give.
#pragma once

#include "../common/base.hpp"

namespace falx::cu {

/// Marsaglia's xorwow (2003). A sequence is 2^67 numbers.
class xorwow {
public:
  void seed(uint64_t value) {
    const uint32_t low = 1099087573U * (uint32_t(value) ^ 0xaad26b49),
                   high = 2591861531U * (uint32_t(value >> 32) ^ 0xf7dcefdd);
    state_ = {{123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
    counter_ = 6615241 + low + high;
  }

  uint32_t next() { return (state_ = stepped(state_)).words[4] + (counter_ += increment); }
  void skip(uint64_t count) { jump({{2}}, count), counter_ += increment * uint32_t(count); }
  void skip_sequences(uint64_t count) {
    jump({{0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}}, count);
  }

private:
  static constexpr uint32_t increment = 362437;

  /// A state, or the coefficients of a polynomial over two elements.
  struct bits {
    void add_if(uint32_t bit, const bits &other) {
      for (int i = 0; i < 5; ++i)
        words[i] ^= -bit & other.words[i];
    }

    uint32_t words[5];
  };

  static bits stepped(const bits &now) {
    const auto &[a, b, c, d, e] = now.words;
    const uint32_t mixed = a ^ a >> 2;
    return {{b, c, d, e, e ^ e << 4 ^ mixed ^ mixed << 1}};
  }

  /// Modulo the characteristic polynomial of a step.
  static bits times_x(const bits &factor) {
    const auto &[a, b, c, d, e] = factor.words;
    bits product = {{a << 1, b << 1 | a >> 31, c << 1 | b >> 31, d << 1 | c >> 31, e << 1 | d >> 31}};
    product.add_if(e >> 31, {{0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e}});
    return product;
  }

  /// Applies a polynomial in the linear map `step` to `operand`.
  template <bits (*Step)(const bits &)> static bits applied(const bits &polynomial, bits operand) {
    bits sum = {};
    for (const uint32_t word : polynomial.words)
      for (int bit = 0; bit < 32; ++bit, operand = Step(operand))
        sum.add_if(word >> bit & 1, operand);
    return sum;
  }

  /// n steps are the polynomial x^n in a step (Haramoto, Matsumoto, Nishimura, Panneton and L'Ecuyer, 2008).
  void jump(bits distance, uint64_t times) {
    for (; times != 0; times /= 2, distance = applied<times_x>(distance, distance))
      if (times % 2 != 0)
        state_ = applied<stepped>(distance, state_);
  }

  bits state_;
  uint32_t counter_;
};

/// Philox 4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
class philox {
public:
  void seed(uint64_t value) { key_ = value, sequence_ = block_ = place_ = 0, refill(); }

  uint32_t next() {
    // An index would keep the state out of registers.
    const uint32_t number = place_ == 0 ? a_ : place_ == 1 ? b_ : place_ == 2 ? c_ : d_;
    if (++place_ == 4)
      skip(0);
    return number;
  }
  void skip(uint64_t count) {
    place_ += count % 4;
    const uint64_t blocks = count / 4 + place_ / 4;
    sequence_ += (block_ += blocks) < blocks;
    place_ %= 4;
    refill();
  }
  void skip_sequences(uint64_t count) { sequence_ += count, refill(); }

private:
  void refill() {
    a_ = uint32_t(block_), b_ = uint32_t(block_ >> 32), c_ = uint32_t(sequence_),
    d_ = uint32_t(sequence_ >> 32);
    auto first_key = uint32_t(key_), second_key = uint32_t(key_ >> 32);
    for (int round = 0; round < 10; ++round, first_key += 0x9e3779b9, second_key += 0xbb67ae85) {
      const uint64_t left = uint64_t{0xd2511f53} * a_, right = uint64_t{0xcd9e8d57} * c_;
      a_ = uint32_t(right >> 32) ^ b_ ^ first_key;
      c_ = uint32_t(left >> 32) ^ d_ ^ second_key;
      b_ = uint32_t(right);
      d_ = uint32_t(left);
    }
  }

  uint64_t key_, sequence_, block_;
  uint32_t place_, a_, b_, c_, d_;
};

/// L'Ecuyer's MRG32k3a (1999), whose numbers run from 1 to `modulus`. A sequence is 2^76 of them.
class mrg32k3a {
public:
  static constexpr uint64_t modulus = 4294967087, other_modulus = 4294944443;

  void seed(uint64_t value) {
    const uint64_t low = value ? uint32_t(value) ^ 0x55555555 : 1,
                   high = value ? (value >> 32) ^ 0xaaaaaaaa : 1;
    first_.start(low, high);
    second_.start(high, low);
  }

  uint32_t next() {
    first_.advance(first_step), second_.advance(second_step);
    return uint32_t(first_.last[2] + (first_.last[2] > second_.last[2] ? 0 : modulus) - second_.last[2]);
  }
  void skip(uint64_t count) { first_.jump(first_step, count), second_.jump(second_step, count); }
  void skip_sequences(uint64_t count) {
    first_.jump({{{82758667, 1871391091, 4127413238},
                  {3672831523, 69195019, 1871391091},
                  {3672091415, 3528743235, 69195019}}},
                count);
    second_.jump({{{1511326704, 3759209742, 1610795712},
                   {4292754251, 1511326704, 3889917532},
                   {3859662829, 4292754251, 3708466080}}},
                 count);
  }

private:
  struct matrix {
    uint32_t rows[3][3];
  };

  template <uint64_t Modulus> struct recurrence {
    static uint32_t dot(const uint32_t (&row)[3], uint64_t a, uint64_t b, uint64_t c) {
      return uint32_t((row[0] * a % Modulus + row[1] * b % Modulus + row[2] * c % Modulus) % Modulus);
    }

    void start(uint64_t outer, uint64_t inner) {
      last[0] = last[2] = uint32_t(outer * 12345 % Modulus), last[1] = uint32_t(inner * 12345 % Modulus);
    }
    void advance(const matrix &by) {
      const auto [a, b, c] = last;
      for (int i = 0; i < 3; ++i)
        last[i] = dot(by.rows[i], a, b, c);
    }
    void jump(matrix distance, uint64_t times) {
      for (; times != 0; times /= 2) {
        if (times % 2 != 0)
          advance(distance);
        const auto [half] = distance;
        for (int i = 0; i < 9; ++i)
          distance.rows[i / 3][i % 3] = dot(half[i / 3], half[0][i % 3], half[1][i % 3], half[2][i % 3]);
      }
    }

    uint32_t last[3];
  };

  static constexpr matrix first_step = {{{0, 1, 0}, {0, 0, 1}, {modulus - 810728, 1403580, 0}}};
  static constexpr matrix second_step = {{{0, 1, 0}, {0, 0, 1}, {other_modulus - 1370589, 0, 527612}}};

  recurrence<modulus> first_;
  recurrence<other_modulus> second_;
};

} // namespace falx::cu
