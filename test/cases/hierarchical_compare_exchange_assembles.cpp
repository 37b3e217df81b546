// The items of a hierarchical kernel can compare and exchange in a large table of their work-group.
// builds: O2
#include <sycl/sycl.hpp>

#include <cstdio>

using group_atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;

int main() {
  constexpr int groups = 4, size = 32, slots = 9000;
  int got[groups];
  sycl::queue q;
  int *out = sycl::malloc_device<int>(groups, q);
  q.submit([&](sycl::handler &h) {
     h.parallel_for_work_group(sycl::range<1>(groups), sycl::range<1>(size), [=](sycl::group<1> group) {
       int table[slots];
       for (int &slot : table)
         slot = 0;
       // Each item takes the first free slot after its hash.
       group.parallel_for_work_item([&](sycl::h_item<1> item) {
         const int key = 1 + item.get_local_id(0);
         for (int at = key % 5 * 2000, empty = 0;
              !group_atomic(table[at]).compare_exchange_strong(empty, key); ++at)
           empty = 0;
       });
       int total = 0;
       for (const int slot : table)
         total += slot;
       out[group.get_group_id(0)] = total;
     });
   }).wait();
  q.copy(out, got, groups).wait();
  sycl::free(out, q);

  for (int g = 0; g < groups; ++g)
    if (constexpr int want = size * (size + 1) / 2; got[g] != want) {
      std::printf("group %d: got %d, want %d\n", g, got[g], want);
      return 1;
    }
}
