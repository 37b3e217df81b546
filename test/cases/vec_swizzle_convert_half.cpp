// In a kernel, swizzles read and write the named lanes, convert obeys its rounding mode, vec comparisons give
// -1, and half rounds ties to even.
#include <sycl/sycl.hpp>

#include <cstdio>

using sycl::rounding_mode;

int main() {
  sycl::queue q;
  const bool fp16 = q.get_device().has(sycl::aspect::fp16);
  auto *in = sycl::malloc_host<sycl::float4>(2, q);
  auto *out = sycl::malloc_host<sycl::int4>(11, q);
  in[0] = sycl::float4(2.5f, -2.5f, 3.5f, -0.75f);
  in[1] = sycl::float4(2049.f, 2051.f, -2049.5f, 65504.f);
  q.single_task([=] {
     const sycl::float4 f = in[0];
     out[0] = f.convert<int, rounding_mode::rtz>();
     out[1] = f.convert<int, rounding_mode::rte>();
     out[2] = f.convert<int, rounding_mode::rtp>();
     out[3] = f.convert<int, rounding_mode::rtn>();
     sycl::int4 v(10, 20, 30, 40);
     out[4] = v.swizzle<3, 3, 0, 2>();
     const sycl::int2 upper = v.hi(), odd = v.odd();
     out[5] = sycl::int4(upper, odd);
     v.swizzle<2, 0>() = sycl::int2(1, 2);
     v.odd() += sycl::int2(5, 6);
     out[6] = v;
     out[7] = f > sycl::float4(0.f);
     const sycl::marray<int, 4> m = sycl::marray<int, 4>(1, 2, 3, 4) * 3 - 1;
     out[8] = sycl::int4(m[0], m[1], m[2], m[3]);
     out[9] = f.convert<int>(); // the default follows the source type: nearest even, not a cast
   }).wait_and_throw();
  if (fp16)
    q.single_task([=] { out[10] = in[1].convert<sycl::half>().convert<int>(); }).wait_and_throw();
  const int want[11][4] = {{2, -2, 3, 0},
                           {2, -2, 4, -1},
                           {3, -2, 4, 0},
                           {2, -3, 3, -1},
                           {40, 40, 10, 30},
                           {30, 40, 20, 40},
                           {2, 25, 1, 46},
                           {-1, 0, -1, 0},
                           {2, 5, 8, 11},
                           {2, -2, 4, -1},
                           {2048, 2052, -2050, 65504}};
  const char *name[11] = {"rtz",           "rte",     "rtp",    "rtn",       "swizzle read", "hi and odd",
                          "swizzle write", "compare", "marray", "automatic", "half"};

  int bad = 0;
  for (int k = 0; k < (fp16 ? 11 : 10); ++k)
    for (int i = 0; i < 4; ++i)
      if (out[k][i] != want[k][i] && ++bad)
        std::printf("%s lane %d: got %d, want %d\n", name[k], i, out[k][i], want[k][i]);
  sycl::free(in, q), sycl::free(out, q);
  return bad != 0;
}
