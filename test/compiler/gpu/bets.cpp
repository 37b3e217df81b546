// The variants that bet on one bottleneck, and the rewrites of single instructions, show in the PTX, go with
// their switches, and change no result.
// REQUIRES: cuda-toolkit
// DEFINE: %{build} = rm -rf %t && falx++ -O2 --falx-targets=cuda:sm_90 --falx-keep=%t %s -o %t.program
// DEFINE: %{ptx} = cat %t/row.ptx %t/shift.ptx %t/across.ptx %t/pairs.ptx %t/tries.ptx %t/hash.ptx %t/fields.ptx \
// DEFINE:   %t/gathered.ptx
// RUN: %{build} && %{ptx} | FileCheck %s
// RUN: not grep _wide %t/triples.ptx
// RUN: env FALX_DEVICE=cpu %t.program > %t.results
// RUN: on-mock-gpu %t.program | sort -u > %t.all && sort -u %t.results | diff - %t.all
//
// RUN: %{build} --falx-disable=coarsening,early-loads,exchange-loops,recurrences,turning
// RUN: %{ptx} | not grep -E '_(eager|turned)\(|atom.*add|inline asm'
// RUN: on-mock-gpu --once %t.program | diff - %t.results
#include <sycl/sycl.hpp>

#include <cstdio>

class row;
class shift;
class across;
class pairs;
class tries;
class hash;
class fields;
class gathered;
class triples;

using counter = sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::device>;

int main(int argc, char ** /*argv*/) {
  const int side = 64 * argc, n = side * side;
  sycl::queue q{sycl::property::queue::in_order()};
  unsigned *in = sycl::malloc_host<unsigned>(n, q), *out = sycl::malloc_host<unsigned>(n, q);
  for (int i = 0; i < n; ++i)
    in[i] = out[i] = i * 7919 % 1021;
  const auto print = [&] {
    q.wait();
    unsigned digest = 0;
    for (int i = 0; i < n; ++i)
      digest = 31 * digest + out[i];
    std::printf("%u\n", digest);
  };

  // CHECK-LABEL: .entry row_eager(
  // CHECK-COUNT-8: ld.global{{.*}}.v4
  // CHECK: .entry
  q.parallel_for<row>(side, [=](int i) {
    unsigned total = 0;
    for (int k = 0; k < side - 3; ++k)
      total = 3 * total + in[i * side + k];
    out[i] = total;
  });
  print();

  // The second load passes the store, except in the launch where they meet.
  // CHECK-LABEL: .entry shift_eager(
  // CHECK-COUNT-2: ld.global
  // CHECK: st.global
  // CHECK: .entry
  for (int apart = argc; apart >= 0; --apart) {
    q.parallel_for<shift>(side, [=](int i) {
#pragma nounroll
      for (int k = i * side; k < (i + 1) * side; k += 2) {
        out[k] *= 5;
        out[k] += 3 * out[k + apart];
      }
    });
    print();
  }

  // CHECK-LABEL: .entry across_turned(
  q.parallel_for<across>(sycl::nd_range<2>({60, 64}, {6, 16}), [=](sycl::nd_item<2> item) {
    const std::size_t at = item.get_global_id(1) * side + item.get_global_id(0);
    out[at] += in[at] * item.get_local_id(0) + item.get_local_id(1);
  });
  print();

  // CHECK-LABEL: .entry pairs_fitted(
  // CHECK: atom.relaxed.gpu.global.add.noftz.f16x2
  out[0] = 0;
  q.parallel_for<pairs>(side, [=](int i) {
    const sycl::half2 amount(1, i % 2);
    unsigned old = 0;
    while (!counter(*out).compare_exchange_weak(
        old, sycl::bit_cast<unsigned>(sycl::bit_cast<sycl::half2>(old) + amount))) {
    }
  });
  print();

  // This loop does more than add, so it stays.
  // CHECK-LABEL: .entry tries_fitted(
  // CHECK: atom{{.*}}.cas
  q.parallel_for<tries>(side, [=](int) {
    unsigned old = 0;
    while (!counter(*out).compare_exchange_weak(old, old + (old & 1) + 1)) {
    }
  });
  print();

  // CHECK-LABEL: .entry hash_fitted(
  // CHECK: begin inline asm
  // CHECK-NEXT: mad.lo.s32
  // CHECK: cvt.rn.bf16.f32
  q.parallel_for<hash>(side, [=](unsigned state) {
    const unsigned i = state;
    for (int k = 0; k < side + 5; ++k)
      state = (state ^ state >> 15) * 40503 + k;
    out[i] = sycl::bit_cast<unsigned short>(sycl::ext::oneapi::bfloat16(state));
  });
  print();

  // The stores of one item stay together, although the items' addresses have nothing in common.
  // CHECK-LABEL: .entry fields_coarse(
  // CHECK-COUNT-2: st.global.v4
  // CHECK: .entry
  q.parallel_for<fields>(n / 4, [=](unsigned i) {
    auto *to = reinterpret_cast<sycl::uint4 *>(out) + i * (2 * argc + 3) % (n / 4);
    *to = {in[i], i, 2, 3};
  });
  print();

  // The loads through the table are scattered either way, so the other accesses decide.
  // CHECK-LABEL: .entry gathered_turned(
  q.parallel_for<gathered>(sycl::range<2>(side, side), [=](sycl::id<2> at) {
    const std::size_t place = at[1] * side + at[0];
    const unsigned *triple = in + 3 * in[place];
    out[place] = triple[0] + triple[1] * triple[2];
  });
  print();

  // Four of these in a row would leave each store of a lane alone in its sector.
  q.parallel_for<triples>(n / 3, [=](std::size_t i) {
    out[3 * i] += in[i];
    out[3 * i + 1] -= in[i];
    out[3 * i + 2] ^= in[i];
  });
  print();
  sycl::free(in, q);
  sycl::free(out, q);
}
