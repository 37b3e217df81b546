// Local memory can hold floats, then ints, then floats again, with or without barriers between, and no store
// is lost.
// builds: O2
#include <sycl/sycl.hpp>

#include <cstdio>
#include <new>
#include <vector>

int main(int argc, char **) {
  constexpr std::size_t size = 16, n = 4 * size;
  const std::size_t ints_at = argc - 1; // Zero, but not to the compiler: both arrays start the pool.
  sycl::queue q;
  std::vector<int> got(n);
  int *out = sycl::malloc_device<int>(n, q);
  q.submit([&](sycl::handler &h) {
     sycl::local_accessor<sycl::int4> pool(size, h);
     h.parallel_for(sycl::nd_range<1>(n, size), [=](sycl::nd_item<1> item) {
       const std::size_t me = item.get_local_id(0), mirror = size - 1 - me;
       auto *floats = reinterpret_cast<float *>(&pool[0]);
       auto *ints = reinterpret_cast<int *>(&pool[ints_at]);
       new (floats + (me + argc) % size) float(7);
       sycl::group_barrier(item.get_group());
       const float saved = floats[me];
       new (ints + me) int(1000 + me);
       sycl::group_barrier(item.get_group());
       const int passed = ints[mirror];
       sycl::group_barrier(item.get_group());
       new (floats + me) float(saved);
       sycl::group_barrier(item.get_group());
       out[item.get_global_id(0)] = passed + int(floats[(me + 1) % size]);
     });
   }).wait();
  q.parallel_for(n, [=](std::size_t i) {
     const int saved = out[i];
     new (out + i + ints_at) float(7);
     new (out + i) int(saved);
   }).wait();
  q.copy(out, got.data(), n).wait();
  sycl::free(out, q);

  for (std::size_t i = 0; i < n; ++i)
    if (const int want = 1007 + (size - 1 - i % size); got[i] != want) {
      std::printf("item %zu: got %d, want %d\n", i, got[i], want);
      return 1;
    }
}
