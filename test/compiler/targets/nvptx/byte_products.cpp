// Sums of products of bytes become dp4a, however the bytes are signed, masked or ordered, and keep their
// values.
// REQUIRES: cuda-toolkit
// DEFINE: %{build} = rm -rf %t && falx++ -O2 --falx-targets=cuda --falx-disable=variants --falx-keep=%t %s -o %t.program
// RUN: %{build} && cat %t/*.ptx | FileCheck %s && on-mock-gpu %t.program
// RUN: %{build} --falx-disable=byte-products && cat %t/*.ptx | not grep dp4a && on-mock-gpu %t.program
// CHECK-DAG: dp4a.s32.s32
// CHECK-DAG: dp4a.u32.s32
// CHECK-DAG: dp4a.u32.u32
// CHECK-DAG: prmt.b32
#include <sycl/sycl.hpp>

#include <array>
#include <random>

namespace {

template <class A, class B>
unsigned dot(unsigned a, unsigned b, unsigned sum = 0, int turn = 0, int terms = 4) {
#pragma unroll
  for (int i = 0; i < terms; ++i)
    sum += A(a >> 8 * i) * B(b >> 8 * ((i + turn) % 4));
  return sum;
}

std::array<unsigned, 11> sums_of(const unsigned *words, const std::uint16_t *halves) {
  using i8 = std::int8_t;
  using u8 = std::uint8_t;
  const unsigned a = words[0], b = words[1], c = words[2], d = words[3], nibbles = 0x0f0f0f0f;
  const unsigned joined = halves[1] | unsigned{halves[4]} << 16;
  return {dot<i8, i8>(a, b, c),
          dot<u8, i8>(a, c, dot<i8, u8>(b, d)),
          dot<u8, u8>(a, d, 7),
          dot<i8, i8>(a & nibbles, b, dot<i8, i8>(a >> 4 & nibbles, c)),
          dot<i8, i8>(b >> 2 & 0x03030303, d),
          dot<i8, i8>(c >> 6 & nibbles, a), // These fields lie across two bytes.
          dot<i8, i8>(0x01010101, d),
          dot<i8, u8>(c, d, 0, /*turn=*/1),
          dot<i8, i8>(b, c, dot<i8, i8>(d, d, 0, 0, /*terms=*/3)),
          dot<i8, i8>(joined, b),
          dot<i8, i8>(joined >> 4 & nibbles, c, dot<i8, i8>(joined & nibbles, d))};
}

} // namespace

int main() {
  constexpr std::size_t items = 256;
  sycl::queue q;
  auto *words = sycl::malloc_host<unsigned>(4 * items, q);
  auto *halves = sycl::malloc_host<std::uint16_t>(5 * items, q);
  auto *sums = sycl::malloc_host<std::array<unsigned, 11>>(items, q);
  std::generate_n(words, 4 * items, std::mt19937(1));
  std::generate_n(halves, 5 * items, std::mt19937(2));
  q.parallel_for(items, [=](std::size_t i) { sums[i] = sums_of(words + 4 * i, halves + 5 * i); }).wait();
  for (std::size_t i = 0; i < items; ++i)
    if (sums[i] != sums_of(words + 4 * i, halves + 5 * i))
      return 1;
}
