// Two calls of group_local_memory give two objects, even when one macro makes both. So do two
// variables on one line.
// builds: O2 library
#include <sycl/sycl.hpp>

#include <cstdio>
#include <vector>

constexpr int size = 32;

#define DECLARE_TILES(first, second, group)                                                                  \
  auto &first = *sycl::ext::oneapi::group_local_memory_for_overwrite<int[size]>(group);                      \
  auto &second = *sycl::ext::oneapi::group_local_memory_for_overwrite<int[size]>(group)

int main() {
  constexpr int n = 2 * size;
  sycl::queue q;
  std::vector<int> got(n);
  int *out = sycl::malloc_device<int>(n, q);
  q.parallel_for(sycl::nd_range<1>(n, size), [=](sycl::nd_item<1> item) {
     const int me = item.get_local_id(0);
     DECLARE_TILES(ones, thousands, item.get_group());
     sycl::ext::oneapi::experimental::work_group_static<int> one, thousand;
     if (me == 0) {
       one = 1;
       thousand = 1000;
     }
     sycl::group_barrier(item.get_group());
     ones[me] = one * me;
     thousands[me] = thousand * me;
     sycl::group_barrier(item.get_group());
     out[item.get_global_id(0)] = ones[size - 1 - me] + thousands[size - 1 - me];
   }).wait();
  q.copy(out, got.data(), n).wait();
  sycl::free(out, q);

  for (int i = 0; i < n; ++i)
    if (const int want = 1001 * (size - 1 - i % size); got[i] != want) {
      std::printf("item %d: got %d, want %d\n", i, got[i], want);
      return 1;
    }
}
