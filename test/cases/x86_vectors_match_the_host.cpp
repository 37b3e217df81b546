// x86's vector instructions become plain IR in a kernel, and give what the processor gives on the host.
// builds: O2
#include <sycl/sycl.hpp>

#include <cstdio>
#include <cstring>
#include <immintrin.h>

struct results {
  unsigned char bytes[32][32];
};

__attribute__((target("avx2,fma"))) static void compute(const float *in, int count, results &out) {
  int next = 0;
  const auto put = [&](const auto &value) { std::memcpy(out.bytes[next++], &value, sizeof value); };
  const __m256 a = _mm256_loadu_ps(in), b = _mm256_loadu_ps(in + 3);
  const __m128 x = _mm_loadu_ps(in), y = _mm_loadu_ps(in + 3);
  const __m128d d = _mm_cvtps_pd(x), e = _mm_cvtps_pd(y);
  const __m256i i = _mm256_castps_si256(a), j = _mm256_castps_si256(b);
  put(_mm256_min_ps(a, b)), put(_mm_max_ps(x, y)), put(_mm_max_ss(x, y)), put(_mm_min_sd(d, e));
  put(_mm256_floor_ps(a)), put(_mm_ceil_pd(d)), put(_mm_round_ps(x, 3)), put(_mm_round_ps(x, 5));
  put(_mm256_cvttps_epi32(a)), put(_mm_cvtps_epi32(x)), put(_mm_cvtpd_epi32(d)), put(_mm_cvttpd_epi32(d));
  put(_mm_cvtpd_ps(d)), put(_mm256_cvtpd_ps(_mm256_cvtps_pd(x)));
  put(_mm256_slli_epi32(i, count)), put(_mm256_srli_epi64(i, count)), put(_mm256_srai_epi16(i, count));
  put(_mm256_blendv_ps(a, b, a)), put(_mm256_blendv_epi8(i, j, j));
  put(_mm256_movemask_ps(a)), put(_mm256_movemask_epi8(i)), put(_mm256_permutevar8x32_epi32(i, j));
  put(_mm256_hadd_ps(a, b)), put(_mm_hadd_pd(d, e)), put(_mm256_hadd_epi32(i, j));
  put(_mm256_addsub_ps(a, b)), put(_mm_fmaddsub_ps(x, y, x));
  put(_mm_round_ps(_mm_rsqrt_ps(_mm_set1_ps(0.25f / float(count % 2 * 3 + 1))), 0));
  put(_mm_round_ps(_mm_rcp_ss(_mm_set1_ps(0.25f / float(count % 2 + 1))), 0));

  __m128 older = y, newer;
  asm("maxps %[a], %[res]" : [res] "+x"(older) : [a] "x"(x));
  asm("vminps %[a], %[b], %[res]" : [res] "=x"(newer) : [a] "x"(x), [b] "x"(y));
  asm("#a comment");
  asm("" : "+g,x"(newer));
  put(older), put(newer);
}

int main() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
    return 77;
  constexpr int items = 14;
  const float values[items + 11] = {1.5f,  -2.5f, 0.0f,   0.7f,  3e9f,  -0.0f, 2.5f,          -3e9f, 7.25f,
                                    -0.3f, 1e-3f, 100.5f, 1e30f, -6.5f, 9.0f,  -2147483648.f, 4.0f,  0.5f};
  sycl::queue q;
  float *in = sycl::malloc_shared<float>(std::size(values), q);
  results *out = sycl::malloc_shared<results>(items, q);
  std::copy(std::begin(values), std::end(values), in);
  q.memset(out, 0, items * sizeof *out).wait();
  q.parallel_for(items, [=](sycl::id<1> i) { compute(in + i, 5 * int(i), out[i]); }).wait_and_throw();
  for (int i = 0; i < items; ++i) {
    results want = {};
    compute(in + i, 5 * i, want);
    for (int k = 0; k < 32; ++k)
      if (std::memcmp(want.bytes[k], out[i].bytes[k], sizeof want.bytes[k]) != 0)
        return std::printf("item %d: result %d differs\n", i, k), 1;
  }
}
