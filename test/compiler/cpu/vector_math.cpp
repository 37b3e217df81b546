// Math functions become vector arithmetic. Only huge angles still reach the C library, one lane at a time.
// RUN: rm -rf %t && falx++ -O2 --falx-targets=cpu --falx-keep=%t/on -c %s -o /dev/null
// RUN: cat %t/on/*.v3x*.ll | FileCheck %s
// RUN: not grep -E "call .*@(expf|logf|powf|llvm.exp|llvm.log|llvm.pow|llvm.sin|falx_)" %t/on/*.v3x*.ll
// RUN: cat %t/on/*.v4x*.ll | FileCheck %s --check-prefix=AVX512
// RUN: falx++ -O2 --falx-targets=cpu --falx-keep=%t/off --falx-disable=vector-math -c %s -o /dev/null
// RUN: cat %t/off/*.v3x*.ll | FileCheck %s --check-prefix=OFF
#include <sycl/sycl.hpp>

// CHECK-DAG: call {{.*}} @llvm.fma.v{{[0-9]+}}f32
// CHECK-DAG: call {{.*}}float @sinf(
// AVX512: call {{.*}} @llvm.x86.avx512.rsqrt14.ps.512
// OFF: @{{expf|llvm.exp}}
void apply(sycl::queue &queue, float *x) {
  queue.parallel_for(1024, [=](std::size_t i) {
    x[i] = sycl::exp(x[i]) + std::log(x[i]) + sycl::pow(x[i], 1.7F) + sycl::sin(x[i]) + sycl::rsqrt(x[i]);
  });
}
