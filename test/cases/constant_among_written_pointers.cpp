// A table of pointers holds the address of a constant or a captured value, beside those of variables. The
// kernel writes only to the variables, but the compiler cannot know, and sees which pointer is which only
// when it has unrolled the loop.
// builds: O2
#include <sycl/sycl.hpp>

#include <cstdio>
#include <cstring>

struct weights {
  unsigned values[16];
};

enum class write { store, add, exchange, copy };

template <write How> static unsigned mix(const weights &fixed, unsigned writable, unsigned value) {
  weights own{{value}};
  weights *const table[] = {&own, const_cast<weights *>(&fixed), &own};
  for (unsigned round = 0; round != 12; ++round) {
    weights &chosen = *table[round % 3];
    value = value * 31 + chosen.values[round];
    if ((writable >> round & 1) == 0)
      continue;
    const sycl::atomic_ref<unsigned, sycl::memory_order::relaxed, sycl::memory_scope::work_item> first(
        chosen.values[0]);
    if (How == write::store)
      chosen.values[round + 1] = value;
    else if (How == write::add)
      value ^= first.fetch_add(value);
    else if (How == write::exchange)
      first.compare_exchange_strong(value, round);
    else
      std::memcpy(&chosen.values[round + 1], &value, value % 4 + 1);
  }
  return value;
}

template <class Function> static bool agrees_with_host(sycl::queue &q, const char *name, Function of_item) {
  constexpr unsigned count = 100;
  auto *results = sycl::malloc_host<unsigned>(count, q);
  q.parallel_for(count, [=](std::size_t i) { results[i] = of_item(i); }).wait_and_throw();
  for (unsigned i = 0; i < count; ++i)
    if (results[i] != of_item(i))
      return std::printf("%s, item %u: got %u, want %u\n", name, i, results[i], of_item(i)), false;
  sycl::free(results, q);
  return true;
}

template <write How> static bool is_right(sycl::queue &q, const char *name, unsigned writable) {
  static constexpr weights constant{{7, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144}};
  const weights captured{{writable, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121}};
  return agrees_with_host(q, name, [=](unsigned i) { return mix<How>(constant, writable, i); }) &&
         agrees_with_host(q, name, [=](unsigned i) { return mix<How>(captured, writable, i); });
}

int main(int argument_count, char ** /*arguments*/) {
  const unsigned writable = 0b101'101'101'101 * argument_count;
  sycl::queue q;
  const bool passes =
      is_right<write::store>(q, "store", writable) && is_right<write::add>(q, "add", writable) &&
      is_right<write::exchange>(q, "exchange", writable) && is_right<write::copy>(q, "copy", writable);
  return passes ? 0 : 1;
}
