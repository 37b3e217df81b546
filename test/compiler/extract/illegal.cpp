// What a kernel may not do is an error at the user's line, with or without optimisation and a GPU target.
// So is what only Falx allows, under --falx-pedantic.
// DEFINE: %{refuse} = not falx++ -DBAD -c %s -o %t.o
// RUN: %{refuse} -O0 --falx-targets=cpu --falx-pedantic 2>&1 | FileCheck %s --check-prefixes=CHECK,PEDANTIC
// RUN: %{refuse} -O2 --falx-pedantic 2>&1 | FileCheck %s --check-prefixes=CHECK,PEDANTIC
// RUN: %{refuse} -O2 2> %t.log && FileCheck %s < %t.log && grep -c error: %t.log | grep -x 5
// RUN: falx++ -O0 --falx-targets=cpu --falx-pedantic -Werror -c %s -o %t.o
#include <sycl/sycl.hpp>

int undefined(int);

namespace {

struct shape {
  virtual int sides() const { return 0; }
};

int counter;
thread_local int own;
const int late = undefined(0);

int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

// PEDANTIC-DAG: illegal.cpp:[[@LINE+3]]:{{.*}} error: SYCL kernel throws an exception
void validate(int n) {
  if (n < 0)
    throw std::exception();
}

[[maybe_unused]] void on_the_host(const shape &any, int *p) {
  validate(*p);
  *p = fibonacci(*p) + counter++ + own + late + any.sides();
}

} // namespace

#ifdef BAD
// CHECK-DAG: illegal.cpp:[[@LINE+2]]:{{.*}} makes a tangle in a function that is SYCL_EXTERNAL
SYCL_EXTERNAL bool leads(sycl::sub_group all) {
  return sycl::ext::oneapi::experimental::entangle(all).leader();
}
#endif

void submit(sycl::queue &q, int *p, [[maybe_unused]] const void *any) {
  // A throw that cannot happen, and the standard library's own, are no faults.
  q.single_task([=] {
    validate(1);
    *p = std::array<int, 2>{3, 4}.at(*p);
  });
#ifdef BAD
  // PEDANTIC-DAG: in 'validate' at {{.*}}illegal.cpp:
  // PEDANTIC-DAG: called from 'operator()' at {{.*}}illegal.cpp:[[@LINE+1]]
  q.single_task([=] { validate(*p); });
  // PEDANTIC-DAG: illegal.cpp:[[@LINE+1]]:{{.*}} error: SYCL kernel calls '{{.*}}fibonacci(int)' and so recurses
  q.single_task([=] { *p = fibonacci(*p); });
  // CHECK-DAG: illegal.cpp:[[@LINE+1]]:{{.*}} calls 'undefined(int)', {{.*}} SYCL_EXTERNAL
  q.single_task([=] { *p = undefined(*p); });
  // PEDANTIC-DAG: illegal.cpp:[[@LINE+1]]:{{.*}} calls a virtual function
  q.single_task([=] { *p = static_cast<const shape *>(any)->sides(); });
  // CHECK-DAG: illegal.cpp:[[@LINE+1]]:{{.*}} uses the global variable '{{.*}}counter', which is mutable
  q.single_task([=] { *p = counter; });
  // CHECK-DAG: illegal.cpp:[[@LINE+1]]:{{.*}} uses the global variable '{{.*}}late', {{.*}} at run time
  q.single_task([=] { *p = late; });
  // CHECK-DAG: illegal.cpp:[[@LINE+1]]:{{.*}} uses the thread_local variable
  q.single_task([=] { *p = own; });
  // PEDANTIC-DAG: illegal.cpp:[[@LINE+1]]:{{.*}} allocates or frees memory
  q.single_task([=] { *reinterpret_cast<int **>(p) = new int; });
#endif
}
