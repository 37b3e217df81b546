// Loops whose step is known only at run time make exactly their trips, in order: also with a counter that
// wraps or falls or is read after the loop, and with branches in the body.
#include <sycl/sycl.hpp>

#include <cstdio>

namespace {

constexpr unsigned size = 256, items = 64;

FALX_HD unsigned walk(const unsigned *values, unsigned id, unsigned step, std::size_t end) {
  unsigned hash = 0;
  std::size_t rising = id;
  for (; rising < end; rising += step)
    hash = 31 * hash + values[rising];
  for (int falling = static_cast<int>(end) - 1, back = -static_cast<int>(step); falling >= 0; falling += back)
    hash = 37 * hash + values[falling];
  for (unsigned wrapping = id; wrapping < size; wrapping += 0U - step)
    hash = 41 * hash + values[wrapping];
  for (const unsigned *place = values, *last = values + id % 11; place != last; ++place, id += step)
    hash = 43 * hash + values[id % size];
  for (unsigned guarded = id; guarded < 2 * end; guarded += step)
    if (guarded < end && values[guarded] % 3 != 0)
      hash = 47 * hash + values[guarded];
  for (std::size_t fixed = id % 32; fixed < end; fixed += 32)
    hash = 53 * hash + values[fixed] + values[end - 1 - fixed];
  return hash + static_cast<unsigned>(rising);
}

} // namespace

int main() {
  sycl::queue queue;
  auto *values = sycl::malloc_host<unsigned>(size, queue);
  auto *hashes = sycl::malloc_host<unsigned>(items, queue);
  for (unsigned i = 0; i < size; ++i)
    values[i] = i * i + 1;

  unsigned wrong = 0;
  for (const unsigned step : {1, 3, 7, 64})
    for (const std::size_t end : {0, 1, 29, 64, 100, 256}) {
      queue.parallel_for(items, [=] FALX_HD(sycl::id<1> i) { hashes[i] = walk(values, i, step, end); })
          .wait();
      for (unsigned i = 0; i < items; ++i)
        wrong += hashes[i] != walk(values, i, step, end);
    }
  std::printf("%u wrong\n", wrong);
  sycl::free(values, queue);
  sycl::free(hashes, queue);
  return wrong == 0 ? 0 : 1;
}
