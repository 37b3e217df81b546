// Each work-item keeps its own private array, a pointer into it, and a conditionally set flag across
// barriers.
#include <sycl/sycl.hpp>

#include <cstdio>

constexpr int width = 40, groups = 4, slots = 37;

int main(int argc, char **) {
  sycl::queue q;
  const int steps = 4 + argc;
  int *out = sycl::malloc_host<int>(width * groups, q);

  q.submit([&](sycl::handler &h) {
     sycl::local_accessor<int, 1> box(width, h);
     h.parallel_for(sycl::nd_range<1>(width * groups, width), [=](sycl::nd_item<1> it) {
       const int me = it.get_local_id(0), gid = it.get_global_id(0);
       int notes[slots], flag[2] = {7, 7};
       for (int k = 0; k < slots; ++k)
         notes[k] = k; // starts out the same in every item
       int *cursor = notes + gid % 11;
       if (gid % 5 == 0)
         flag[steps % 2] = 9; // same value and index, but not every item
       for (int s = 0; s < steps; ++s) {
         box[me] = gid * s;
         sycl::group_barrier(it.get_group());
         *cursor += box[width - 1 - me];
         cursor += 3;
         sycl::group_barrier(it.get_group());
       }
       int sum = flag[0] + flag[1] + int(cursor - notes);
       for (int k = 0; k < slots; ++k)
         sum += (k + 1) * notes[k];
       out[gid] = sum;
     });
   }).wait_and_throw();

  int bad = 0;
  for (int i = 0; i < width * groups; ++i) {
    const int mirror = i / width * width + width - 1 - i % width;
    int want = (i % 5 == 0 ? 16 : 14) + i % 11 + 3 * steps;
    for (int k = 0; k < slots; ++k)
      want += (k + 1) * k;
    for (int s = 0; s < steps; ++s)
      want += (i % 11 + 3 * s + 1) * mirror * s;
    if (out[i] != want && bad++ < 5)
      std::printf("item %d: got %d, want %d\n", i, out[i], want);
  }
  sycl::free(out, q);
  return bad != 0;
}
