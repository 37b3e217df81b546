// The host's flags do not reach device code, and kernels stay right under them. With a GPU target, ptxas
// would refuse any call that was left over.
//
// REQUIRES: cuda-toolkit
// DEFINE: %{make} = falx++ -O2 --falx-targets=cpu,cuda:sm_90 --falx-disable=pch,variants,fast-variants \
// DEFINE:   --falx-report -Werror %s -o %t
// RUN: %{make} -ffp-model=strict -fno-builtin -D_FORTIFY_SOURCE=2 -finstrument-functions 2>&1 | FileCheck %s
// RUN: env FALX_DEVICE=cpu %t
// RUN: %{make} -finstrument-functions-after-inlining -fxray-instrument -fxray-instruction-threshold=1 -pg -c \
// RUN:   -fsanitize=unsigned-integer-overflow -fsanitize-trap=all --falx-disable=variant-pruning 2>&1 | FileCheck %s
// CHECK-COUNT-2: cpu: vectorised
//
// Fibers would share the second stack of SafeStack.
// RUN: %{make} -fsanitize=safe-stack && env FALX_DEVICE=cpu FALX_CPU_ISA=x86-64 %t && env FALX_DEVICE=cpu %t
//
// Tools that watch the program get the portable entries, which is the code that they have instrumented.
// RUN: %{make} -O1 -fsanitize=address,undefined 2>&1 | FileCheck %s --check-prefix=SANITIZED
// RUN: env FALX_DEVICE=cpu %t
// SANITIZED-COUNT-2: cpu: portable code, as a sanitizer watches it
// RUN: %{make} -fprofile-instr-generate -fcoverage-mapping -fprofile-update=atomic
// RUN: env FALX_DEVICE=cpu LLVM_PROFILE_FILE=%t.profraw %t && llvm-profdata merge %t.profraw -o %t.profdata
// RUN: llvm-cov show %t -instr-profile=%t.profdata %s | FileCheck %s --check-prefix=COVERED
#include <sycl/sycl.hpp>

#include <cassert>
#include <cstring>

constexpr int n = 64;

unsigned byte_sum(int i) {
  const float value = 1.1f * i;
  unsigned char bytes[4];
  std::memcpy(bytes, &value, 4);
  std::memset(bytes, 0, i % 4);
  return bytes[0] + bytes[1] + bytes[2] + bytes[3];
}

/// Its array lives across a barrier, and `shared` is written by other items although it is `__restrict`.
[[gnu::noinline]] int exchange(sycl::nd_item<1> item, int *__restrict shared, int rounds) {
  const int i = item.get_local_id(0);
  int own[8];
  for (int k = 0; k < 8; ++k)
    own[k] = i + k;
  shared[i] = 1;
  item.barrier();
  shared[n - 1 - i] = 100 * (n - 1 - i);
  item.barrier();
  return shared[i] + own[(i + rounds) % 8];
}

int main(int argc, char **) {
  sycl::queue q{sycl::property::queue::in_order()};
  float *x = sycl::malloc_shared<float>(n, q);
  int *sums = sycl::malloc_shared<int>(n, q), *shared = sycl::malloc_shared<int>(n, q);
  for (int i = 0; i < n; ++i)
    x[i] = i * i;
  q.parallel_for(n, [=](sycl::id<1> i) {
    assert(x[i] >= 0);
    // COVERED: {{^ *}}[[@LINE+1]]|{{ *}}64|
    x[i] = 2 * sycl::sqrt(x[i]) + 1;
    sums[i] = byte_sum(i);
  });
  q.parallel_for(sycl::nd_range<1>(n, n), [=](sycl::nd_item<1> item) {
    for (int round = 0; round < 2 * argc; ++round) {
      sums[item.get_local_id(0)] += exchange(item, shared, round);
      item.barrier();
    }
  });
  q.wait();
  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += !(sycl::fabs(x[i] - (2 * i + 1)) < 1e-3f) ||
             sums[i] != int(byte_sum(i)) + 202 * i + i % 8 + (i + 1) % 8;
  for (void *memory : std::array<void *, 3>{x, sums, shared})
    sycl::free(memory, q);
  return wrong;
}
