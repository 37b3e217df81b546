// Work-groups that share a GPU thread keep separate local memory, even in a kernel with no barrier.
// device: gpu
// builds: O2
// not on the mock: it has 8 million items; coarsened_shapes and the generator cover its kind there
#include <sycl/sycl.hpp>

#include <cstdio>
#include <cstdlib>
#include <vector>

int main() {
  setenv("FALX_CUDA_VARIANT", "coarse", 1);
  constexpr unsigned size = 256, n = 1 << 23;
  std::vector<unsigned> picks(n), got(n);
  for (unsigned i = 0; i < n; ++i)
    picks[i] = i * 2654435761U >> 30;

  sycl::queue q;
  unsigned *in = sycl::malloc_device<unsigned>(n, q), *out = sycl::malloc_device<unsigned>(n, q);
  q.copy(picks.data(), in, n).wait();
  q.fill(out, 0U, n).wait();
  q.submit([&](sycl::handler &h) {
     sycl::local_accessor<unsigned> scratch(4 * size, h);
     h.parallel_for(sycl::nd_range<1>(n, size), [=](sycl::nd_item<1> item) {
       const unsigned i = item.get_global_id(0), group = item.get_group(0);
       if (i % 3 == 0) // Neighbouring work-groups disagree on this.
         return;
       // No other item of the work-group has these four words, but which they are varies with the group.
       unsigned *mine = &scratch[(item.get_local_id(0) + 32 * group) % size * 4];
       for (unsigned k = 0; k < 4; ++k)
         mine[k] = i ^ k;
       out[i] = mine[in[mine[in[i]]]];
     });
   }).wait();
  q.copy(out, got.data(), n).wait();
  sycl::free(in, q);
  sycl::free(out, q);

  unsigned wrong = 0;
  for (unsigned i = 0; i < n; ++i)
    if (const unsigned want = i % 3 == 0 ? 0 : i ^ picks[i ^ picks[i]]; got[i] != want && wrong++ == 0)
      std::printf("item %u: got %u, want %u\n", i, got[i], want);
  if (wrong != 0)
    std::printf("%u of %u values are wrong\n", wrong, n);
  return wrong != 0;
}
