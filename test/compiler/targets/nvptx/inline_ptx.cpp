// FALX_PTX reaches the image with PTX's registers, and ptxas accepts it.
// REQUIRES: cuda-toolkit
// RUN: rm -rf %t && falx++ -O2 --falx-targets=cpu,cuda:sm_90 --falx-keep=%t --falx-report -c \
// RUN:   %source/test/cases/inline_ptx.cpp -o %t.o 2>&1 | FileCheck %s --check-prefix=REPORT
// RUN: cat %t/*.ptx | FileCheck %s
// RUN: falx++ -O2 --falx-check %source/test/cases/inline_ptx.cpp -o %t.checked && %t.checked
// RUN: falx++ -O2 --falx-targets=cuda -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=BYTE
// REPORT: cuda: fitted, general{{$}}
// CHECK: mov.u32 %r{{[0-9]+}}, %ctaid.x; add.f32
// CHECK: { .reg .f32 x; .reg .f64 y, z; ld.f32 x, [%rd{{[0-9]+}}]; {{.*}} z, %rs{{[0-9]+}}; {{.*}} z; }
// CHECK: prmt.b32 [[WORD:%r[0-9]+]], [[WORD]], 0, 291;
#include <sycl/sycl.hpp>

void submit(sycl::queue &queue, char *byte) {
  // BYTE: inline_ptx.cpp:[[@LINE+1]]:{{.*}} gives FALX_PTX an operand that is no scalar of 16, 32 or 64 bits
  queue.single_task([=] { FALX_PTX("mov.b16 %0, 1;" : "=h"(*byte)); });
}
