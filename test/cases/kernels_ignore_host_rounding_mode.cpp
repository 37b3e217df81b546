// A kernel rounds to nearest and keeps subnormals, whatever modes the host thread has set.
// builds: O2
#include <sycl/sycl.hpp>

#include <algorithm>
#include <cfenv>
#include <cstdio>
#include <vector>

#include <xmmintrin.h>

int main() {
  constexpr int n = 1 << 20;
  const float operands[] = {1.0f, 0x1p-30f, 0x1p-126f, 0.5f};
  std::vector<float> got(2 * n);

  std::fenv_t usual;
  std::fegetenv(&usual);
  std::fesetround(FE_UPWARD);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);

  sycl::queue q;
  float *in = sycl::malloc_device<float>(4, q), *out = sycl::malloc_device<float>(2 * n, q);
  q.copy(operands, in, 4).wait();
  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) {
     out[i] = in[0] + in[1];
     out[n + i] = in[2] * in[3];
   }).wait();
  q.copy(out, got.data(), 2 * n).wait();
  sycl::free(in, q);
  sycl::free(out, q);

  const bool host_kept_modes = _MM_GET_ROUNDING_MODE() == _MM_ROUND_UP && _MM_GET_FLUSH_ZERO_MODE() != 0;
  std::fesetenv(&usual);
  const long sums = std::count(got.begin(), got.begin() + n, 1.0f);
  const long products = std::count(got.begin() + n, got.end(), 0x1p-127f);
  if (sums == n && products == n && host_kept_modes)
    return 0;
  std::printf("%ld sums and %ld subnormal products are right, want %d of each; the host %s its modes\n", sums,
              products, n, host_kept_modes ? "kept" : "lost");
  return 1;
}
