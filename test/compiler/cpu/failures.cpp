// A fault inside the plugin names the kernel and the step, costs only speed, and is an error under
// --falx-strict. Each kernel here is made to fail somewhere else.
//
// DEFINE: %{break} = env FALX_STRICT= falx++ -O2 --falx-targets=cpu --falx-report %s -Xclang -mllvm -Xclang
// RUN: rm -rf %t.dump
// RUN: %{break} -falx-sabotage=one.extract/simplify:fatal,two.cpu/simplify:error,three.fast/normalise:crash,widen:invalid \
// RUN:   --falx-dump=%t.dump -o %t 2>&1 | FileCheck %s
// RUN: env FALX_DEVICE=cpu %t
// CHECK-DAG: warning: Falx failed in the step 'simplify' of one.extract, for the kernel one (sabotage), so only
// CHECK-DAG: one: cpu: portable code
// CHECK-DAG: warning: Falx failed in the step 'simplify' of two.cpu, for the kernel two (sabotage), so portable
// CHECK-DAG: two: cpu: portable code, as the vectoriser failed
// CHECK-DAG: warning: Falx failed in the step 'normalise' of three.fast, for the kernel three (Segmentation fault)
// CHECK-DAG: warning: Falx failed in the step 'widen' of three.v3x8.general, for the kernel three (invalid IR: {{.*}}terminator
// CHECK-DAG: three: cpu: portable code on fibers, as the vectoriser failed
//
// The dumps are numbered in the order of the steps, and include the one that went wrong.
// RUN: ls %t.dump | FileCheck %s --check-prefix=DUMPS
// RUN: grep -q 'No predecessors' %t.dump/three.v3x8.general.*-widen.ll
// DUMPS: failures.device.01-inline.ll
// DUMPS: three.extract.01-isolate.ll
// DUMPS-NEXT: three.extract.02-simplify.ll
//
// The general variant stands in for the fast ones.
// RUN: %{break} -falx-sabotage=fast-paths:crash -o %t 2>&1 | FileCheck %s --check-prefix=GENERAL
// RUN: env FALX_DEVICE=cpu %t
// GENERAL: three: cpu: vectorised for any launch
//
// RUN: %{break} -falx-sabotage=device/inline:crash -o %t 2>&1 | FileCheck %s --check-prefix=ALL
// RUN: env FALX_DEVICE=cpu %t
// ALL: warning: Falx failed in the step 'inline' of failures.device, for all kernels
//
// RUN: not %{break} -falx-sabotage=isolate:invalid --falx-strict -c -o %t.o 2>&1 | \
// RUN:   FileCheck %s --check-prefix=STRICT
// STRICT: error: Falx failed in the step 'isolate'
#include <sycl/sycl.hpp>

class one;
class two;
class three;

int main() {
  constexpr int n = 64;
  sycl::queue queue{sycl::property::queue::in_order()};
  int *x = sycl::malloc_shared<int>(n, queue);
  queue.parallel_for<one>(n, [=](sycl::id<1> i) { x[i] = int(i); });
  queue.parallel_for<two>(n, [=](sycl::id<1> i) { x[i] *= 2; });
  queue.parallel_for<three>(sycl::nd_range<1>(n, n), [=](sycl::nd_item<1> item) {
    const int i = item.get_local_id(0), mirrored = x[n - 1 - i];
    item.barrier();
    x[i] = mirrored;
  });
  queue.wait();
  for (int i = 0; i < n; ++i)
    if (x[i] != 2 * (n - 1 - i))
      return 1;
}
