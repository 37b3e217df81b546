// A scalar variant has no vectors of one lane, so LLVM can vectorise the kernel's own loops.
// RUN: rm -rf %t && falx++ -O2 --falx-targets=cpu --falx-keep=%t -c %s -o %t.o
// RUN: FileCheck %s --implicit-check-not='<1 x' < %t/lone.v3x1.ll
// CHECK: mul {{.*}}<8 x i32>
#include <sycl/sycl.hpp>

class lone;

void submit(sycl::queue &queue, int *rows, int length) {
  queue.parallel_for<lone>(sycl::nd_range<1>(64, 1), [=](sycl::nd_item<1> item) {
    int *row = rows + item.get_global_id(0) * length;
    for (int i = 0; i < length; ++i)
      row[i] *= row[i];
  });
}
