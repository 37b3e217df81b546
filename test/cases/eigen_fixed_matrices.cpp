// A kernel that uses Eigen's fixed-size matrices gets GPU code, though Eigen sees the host's SSE.
// builds: O2
// flags: -isystem/usr/include/eigen3
#include <sycl/sycl.hpp>

#include <Eigen/Dense>
#include <cmath>
#include <cstdio>

namespace {

float measure(int i) {
  Eigen::Matrix4f m = Eigen::Matrix4f::Identity() * float(i + 2);
  m(0, 3) = m(2, 1) = 0.5f;
  const Eigen::Vector4f v(1, 2, 3, float(i));
  const Eigen::Vector4f moved = m * v + m.inverse() * v;
  return moved.cwiseMax(v).cwiseSqrt().sum() + moved.norm();
}

} // namespace

int main() {
  constexpr int n = 32;
  sycl::queue q{sycl::property::queue::in_order()};
  float *out = sycl::malloc_device<float>(n, q), got[n];
  q.parallel_for(n, [=](sycl::id<1> i) { out[i] = measure(i); });
  q.copy(out, got, n).wait_and_throw();
  sycl::free(out, q);
  for (int i = 0; i < n; ++i)
    if (!(std::abs(got[i] / measure(i) - 1) < 1e-4f))
      return std::printf("item %d: got %g, want %g\n", i, got[i], measure(i)), 1;
}
