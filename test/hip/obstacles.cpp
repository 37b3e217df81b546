// What an AMD GPU cannot run is named, and floats are added to memory only by instructions that are safe
// there.
//
// RUN: rm -rf %t && falx++ -O1 --falx-targets=hip:gfx90a %{rocm} --falx-keep=%t -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: llvm-objdump -d %t/sum*.hsaco | FileCheck %s --check-prefix=SUM --implicit-check-not=atomic_add_f32
// RUN: llvm-readelf --notes %t/sum*.hsaco | FileCheck %s --check-prefix=NOTES --implicit-check-not=hostcall
#include <sycl/sycl.hpp>

#include <cmath>
#include <cstdio>

void launch(sycl::queue &queue, const char *text, float *real, int *number) {
  // CHECK-DAG: obstacles.cpp:[[@LINE+1]]:{{.*}} a format that is no literal, which ROCm cannot print, so it has no code for AMD's GPUs
  queue.single_task([=] { std::printf(text, text); });
  // CHECK-DAG: obstacles.cpp:[[@LINE+1]]:{{.*}} calls jnf, which ROCm's math library lacks
  queue.single_task([=] { *real = jnf(*number, *real); });
  // CHECK-DAG: uses FALX_PTX without a test of falx::on_cuda()
  queue.single_task([=] { FALX_PTX("membar.gl;" :: : "memory"); });
  // CHECK-DAG: has 128 KiB of private variables where an AMD GPU takes 120
  queue.single_task([=] {
    volatile int large[32 << 10];
    *number = large[*number];
  });
  // SUM: global_atomic_cmpswap
  // NOTES: amdhsa.target: amdgcn-amd-amdhsa--gfx90a
  queue.single_task<class sum>(
      [=] { sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>(*real) += 1; });
}
