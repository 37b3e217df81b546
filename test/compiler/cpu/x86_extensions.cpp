// A kernel may use instructions that its variants' processors lack. It then runs as the host compiler built
// it.
// RUN: falx++ -O2 --falx-targets=cpu --falx-report -c %s -o %t.o 2>&1 | FileCheck %s
#include <sycl/sycl.hpp>

using block = long long __attribute__((vector_size(16)));

[[gnu::target("aes")]] block encrypt(block text) { return __builtin_ia32_aesenc128(text, text); }

void submit(sycl::queue &queue, block *blocks) {
  // CHECK: cpu: portable code, as it uses instructions that x86-64-v3 may lack
  queue.parallel_for(64, [=](sycl::id<1> i) { blocks[i] = encrypt(blocks[i]); });
}
