// A kernel can divide 128-bit integers and convert them to and from floating point.
// builds: O2
#include <sycl/sycl.hpp>

#include <cstdint>
#include <cstdio>

struct result {
  std::uint64_t remainder;
  double product;
  float negated;
  __int128 quotient, truncated;
};

result compute(std::uint64_t i) {
  const unsigned __int128 product = static_cast<unsigned __int128>(0xfedcba9876543210 + i) * (~i >> 1);
  // This lies just above a tie, which only its last bit shows.
  const __int128 negative = -(static_cast<__int128>(0x1000001) << (i + 38) | 1);
  return {static_cast<std::uint64_t>(product % (0xffffffff00000001 - i)), static_cast<double>(product),
          static_cast<float>(negative), negative / static_cast<__int128>(i * i + 3),
          static_cast<__int128>(static_cast<double>(negative >> 20) / 3)};
}

int main() {
  constexpr int n = 64;
  result got[n];
  sycl::queue q;
  result *out = sycl::malloc_device<result>(n, q);
  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) { out[i] = compute(i); }).wait();
  q.copy(out, got, n).wait();
  sycl::free(out, q);

  for (int i = 0; i < n; ++i)
    if (const result want = compute(i); got[i].remainder != want.remainder ||
                                        got[i].product != want.product || got[i].negated != want.negated ||
                                        got[i].quotient != want.quotient ||
                                        got[i].truncated != want.truncated) {
      std::printf("item %d: got %lu, %a and %a, want %lu, %a and %a\n", i, got[i].remainder, got[i].product,
                  got[i].negated, want.remainder, want.product, want.negated);
      return 1;
    }
}
