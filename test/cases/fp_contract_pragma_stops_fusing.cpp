// Under `#pragma clang fp contract(off)` or `#pragma STDC FP_CONTRACT OFF`, a kernel rounds a product before
// it adds.
// builds: O2
#include <sycl/sycl.hpp>

#include <cstdio>

float with_clang_pragma(float a, float b, float c) {
#pragma clang fp contract(off)
  return a * b + c;
}

float with_standard_pragma(float a, float b, float c) {
#pragma STDC FP_CONTRACT OFF
  return a * b + c;
}

namespace exact {
#pragma float_control(push)
#pragma STDC FP_CONTRACT OFF

template <class T> struct in_a_template {
  static T run(T a, T b, T c) {
    return [](auto x, auto y, auto z) {
      const auto product = x * y;
      return product + z;
    }(a, b, c);
  }
};

#pragma float_control(pop)
} // namespace exact

int main() {
  // The square is 1 + 2^-12 + 2^-26, and rounding it drops the last term.
  constexpr int n = 64;
  const float operands[] = {1 + 0x1p-13f, -(1 + 0x1p-12f)};
  float got[3 * n];

  sycl::queue q;
  float *in = sycl::malloc_device<float>(2, q), *out = sycl::malloc_device<float>(3 * n, q);
  q.copy(operands, in, 2).wait();
  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) {
     out[i] = with_clang_pragma(in[0], in[0], in[1]);
   }).wait();
  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) {
     out[n + i] = with_standard_pragma(in[0], in[0], in[1]);
   }).wait();
  q.parallel_for(sycl::range<1>(n), [=](sycl::id<1> i) {
     out[2 * n + i] = exact::in_a_template<float>::run(in[0], in[0], in[1]);
   }).wait();
  q.copy(out, got, 3 * n).wait();
  sycl::free(in, q);
  sycl::free(out, q);

  if (got[0] == 0 && got[n] == 0 && got[2 * n] == 0)
    return 0;
  std::printf("got %a under clang's pragma, %a under the standard one and %a in a template, want 0\n", got[0],
              got[n], got[2 * n]);
  return 1;
}
