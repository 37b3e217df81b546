// The threads of a hierarchical kernel share its group's array. The loop that fills it stays a loop, and the
// array of an item does not become dynamic.
//
// REQUIRES: cuda-toolkit
// RUN: rm -rf %t.kept && falx++ -O2 --falx-targets=cuda --falx-keep=%t.kept -c %s -o %t.o
// RUN: cat %t.kept/*.ptx | FileCheck %s --implicit-check-not=alloca.u
// CHECK-LABEL: .entry {{.*}}_general(
// CHECK-COUNT-3: bar.sync
// RUN: cat %t.kept/*.ptx | grep -c bar.sync | FileCheck %s --check-prefix=BARRIERS
// BARRIERS: {{^[1-4]?[0-9]$}}
#include <sycl/sycl.hpp>

void launch(sycl::handler &cgh, unsigned *out, unsigned few) {
  cgh.parallel_for_work_group(sycl::range<1>(2), sycl::range<1>(48), [=](sycl::group<1> team) {
    unsigned pool[192];
    for (unsigned i = 0; i < 192; ++i)
      pool[i] = i + few;
    team.parallel_for_work_item([&](sycl::h_item<1> item) {
      unsigned notes[5] = {1, 2, few, 4, 5};
      notes[out[0] % 5] = 9;
      pool[item.get_local_id(0)] += notes[few % 5];
    });
    out[1 + team.get_group_id(0)] = pool[few];
  });
}
