// A device_global whose use is optimised away is no longer one of the kernel's.
// RUN: falx++ -O2 --falx-keep=%t %s -o %t.exe && env FALX_DEVICE=cpu %t.exe
// RUN: FileCheck %s --implicit-check-not=@unused < %t/ignores_one.ll
// CHECK: @used
#include <sycl/sycl.hpp>

class ignores_one;

sycl::ext::oneapi::experimental::device_global<int> unused, used;

int main() {
  sycl::queue q;
  q.single_task<ignores_one>([] {
     static_cast<void>(unused.get());
     used.get() = 7;
   }).wait();
  int result = 0;
  q.copy(used, &result).wait();
  return result == 7 ? 0 : 1;
}
