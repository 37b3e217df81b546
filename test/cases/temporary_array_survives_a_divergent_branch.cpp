// A temporary array is filled, and then indexed behind a check that differs between the items of a coarsened
// thread.
// builds: O2
#include <sycl/sycl.hpp>

#include <array>
#include <cstdio>

static unsigned scramble(unsigned value, unsigned key, std::size_t offset) {
  for (int round = 0; round != 2; ++round)
    value ^= std::array<unsigned, 3>{7, key, key + 9}.at(value % 3 + offset);
  return value;
}

int main(int argument_count, char ** /*arguments*/) {
  constexpr unsigned count = 1233;
  const unsigned key = argument_count + 4;
  const std::size_t offset = argument_count - 1;
  sycl::queue q;
  auto *results = sycl::malloc_host<unsigned>(count, q);
  q.parallel_for(count, [=](std::size_t i) { results[i] = scramble(i, key, offset); }).wait_and_throw();
  for (unsigned i = 0; i < count; ++i)
    if (results[i] != scramble(i, key, offset))
      return std::printf("item %u: got %u, want %u\n", i, results[i], scramble(i, key, offset)), 1;
  sycl::free(results, q);
}
