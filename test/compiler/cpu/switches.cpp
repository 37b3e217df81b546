// Each off switch of the CPU path changes the code of one of these kernels; linearise.ll has `speculation`.
// RUN: rm -rf %t.kept && falx++ -O1 --falx-targets=cpu --falx-keep=%t.kept -c -emit-llvm %s -o %t.bc
// DEFINE: %{each} = %S/Inputs/each_switch.sh %opt -falx-devicelib=%build/lib/falx --
// RUN: %{each} %t.kept/per_item.ll no-general-variants avx-512 root-estimates
// RUN: %{each} %t.kept/per_item.ll no-avx-512 fast-paths index-extension prefetching shuffled-accesses \
// RUN:   stride-tests streaming-stores vector-division vector-math wide-masks widening width-16 width-32
// RUN: %{each} %t.kept/chasing.ll no-avx-512 cost-model
// RUN: %{each} %t.kept/per_group.ll 'nd_range;local=32;no-avx-512' blended-stores combined-atomics fast-variants \
// RUN:   general-variants interleaving local-atomics recomputation single-lane
//
// These two act before the back end, as does `launch-constants` below.
// RUN: grep -q 'fadd contract' %t.kept/per_item.ll
// RUN: falx++ -O1 --falx-targets=cpu --falx-keep=%t.kept --falx-disable=contraction,vectorisation --falx-report \
// RUN:   %s -o %t 2>&1 | FileCheck %s --check-prefix=PORTABLE && env FALX_DEVICE=cpu %t
// RUN: not grep -q contract %t.kept/per_item.ll
// PORTABLE-COUNT-3: cpu: portable code{{$}}
//
// None changes their results. A switch shares a build with none that would hide it.
// DEFINE: %{make} = falx++ -O1 --falx-targets=cpu %s -o %t
// DEFINE: %{run} = env FALX_DEVICE=cpu %t && env FALX_DEVICE=cpu FALX_CPU_ISA=x86-64-v3 %t
// RUN: %{make} --falx-disable=general-variants,blended-stores,combined-atomics,contraction,cost-model,fast-paths \
// RUN:   --falx-disable=interleaving,prefetching,recomputation,root-estimates,shuffled-accesses,width-32 && %{run}
// RUN: %{make} --falx-disable=avx-512,index-extension,launch-constants,local-atomics,single-lane,speculation \
// RUN:   --falx-disable=streaming-stores,stride-tests,vector-division,vector-math,wide-masks,width-16 \
// RUN:   --falx-report 2>&1 | FileCheck %s --check-prefix=ANY-GROUP && %{run}
// ANY-GROUP: per_group: cpu: vectorised, 8 lanes with AVX2{{$}}
// RUN: %{make} --falx-disable=fast-variants && %{run}
#include <sycl/sycl.hpp>

constexpr int n = 1000, group_size = 32;

class per_item;
class chasing;
class per_group;

struct pair {
  float root, power;
};

pair compute(const int *x, int i, int rows) {
  int sum = x[std::min(i + 1, n - 1)] / x[i];
  for (int row = 0; row < rows; ++row)
    sum += x[i + row * n];
  if (i % 3 == 0 && sum > 5)
    sum = sum * 3 / 7;
  return {sycl::rsqrt(float(sum + 1)), sycl::exp(float(i % 4)) + 1};
}

int pick(int i) {
  int table[5];
  for (int k = 0; k < 5; ++k)
    table[k] = i * k;
  return table[i % 5];
}

int main(int argc, char **) {
  const int rows = argc + 1;
  sycl::queue queue{sycl::property::queue::in_order()};
  int *x = sycl::malloc_shared<int>(rows * n, queue), *sums = sycl::malloc_shared<int>(2, queue);
  int *links = sycl::malloc_shared<int>(n, queue), *ends = sycl::malloc_shared<int>(n, queue);
  pair *pairs = sycl::malloc_shared<pair>(n, queue);
  for (int i = 0; i < rows * n; ++i)
    x[i] = i * 7 % n + 1;
  for (int i = 0; i < n; ++i)
    links[i] = i < 10 ? i : i - 10;

  queue.parallel_for<per_item>(n, [=](sycl::id<1> i) { pairs[i] = compute(x, int(i), rows); });
  queue.parallel_for<chasing>(n, [=](sycl::id<1> i) {
    int at = i;
    while (links[at] != at)
      at = links[at];
    ends[i] = at;
  });
  queue.submit([&](sycl::handler &h) {
    const sycl::local_accessor<int> total(1, h), picked(group_size, h);
    h.parallel_for<per_group>(sycl::nd_range<1>(2 * group_size, group_size), [=](sycl::nd_item<1> item) {
      const int i = item.get_local_id(0);
      if (i == 0)
        total[0] = 0;
      if (x[i] % 2 != 0)
        picked[i] = pick(x[i]);
      item.barrier();
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>(total[0]) +=
          x[i] % 2 != 0 ? picked[i] : 0;
      item.barrier();
      if (i == 0)
        sums[item.get_group(0)] = total[0] + x[i];
    });
  });
  queue.wait();

  int sum = x[0], wrong = 0;
  for (int i = 0; i < group_size; ++i)
    sum += x[i] % 2 != 0 ? pick(x[i]) : 0;
  for (int i = 0; i < n; ++i) {
    const pair want = compute(x, i, rows);
    wrong += std::fabs(pairs[i].root / want.root - 1) > 1e-5f ||
             std::fabs(pairs[i].power / want.power - 1) > 1e-5f;
    wrong += ends[i] != i % 10;
  }
  return wrong == 0 && sums[0] == sum && sums[1] == sum ? 0 : 1;
}
