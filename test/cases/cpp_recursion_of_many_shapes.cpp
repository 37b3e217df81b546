// Recursion gives the host's results, whichever way its calls are made and whatever they keep alive.
// builds: O2
#include <sycl/sycl.hpp>

#include <array>
#include <cstdio>
#include <vector>

namespace {

struct wide {
  std::array<unsigned, 6> words;
};

/// Its argument and its result are passed in memory, and it changes its own copy.
wide by_value(wide held, unsigned depth) {
  held.words[depth % 6] += depth;
  if (depth == 0)
    return held;
  wide inner = by_value(held, depth - 1);
  inner.words[held.words[1] % 6] ^= held.words[depth % 6];
  return inner;
}

struct link {
  const link *outer;
  unsigned number;
};

/// Each call points into the frames of its callers, and calls itself in a loop.
unsigned with_chain(const link *outer, unsigned depth) {
  unsigned sum = 0;
  for (const link *each = outer; each; each = each->outer)
    sum = sum * 7 + each->number;
  for (unsigned turn = 0; turn < depth; ++turn)
    if (const link own{outer, sum + turn}; (own.number & 3) != 0)
      sum += with_chain(&own, depth - 1 - turn);
  return sum;
}

void swapping(unsigned *__restrict total, unsigned one, unsigned other, unsigned depth) {
  if (depth == 0)
    return;
  swapping(total, other, one, depth - 1);
  *total = *total * 3 + one;
}

struct shape {
  [[nodiscard]] virtual unsigned grow(unsigned seed, unsigned depth) const = 0;
};

unsigned through_overrides(unsigned seed, unsigned depth);

struct stalk final : shape {
  [[nodiscard]] unsigned grow(unsigned seed, unsigned depth) const override {
    return seed + 5 * through_overrides(seed * 3, depth);
  }
};

struct branch final : shape {
  [[nodiscard]] unsigned grow(unsigned seed, unsigned depth) const override {
    const unsigned left = seed % 3 == 0 ? seed : through_overrides(seed + 1, depth);
    return left ^ through_overrides(left, depth / 2);
  }
};

unsigned through_overrides(unsigned seed, unsigned depth) {
  const stalk straight;
  const branch forked;
  const std::array<const shape *, 2> shapes = {&straight, &forked};
  for (unsigned round = 0; round < depth; ++round) // Enough code that the overrides share it.
    seed = seed % 5 == 0 ? seed / 5 + round : (seed ^ seed >> 3) * 9 + (seed % 3 == 0 ? depth : round << 2);
  return depth == 0 ? seed : shapes[seed >> 1 & 1]->grow(seed, depth - 1);
}

unsigned inner_cycle(unsigned n) { return n < 2 ? n : inner_cycle(n / 2) * 3 ^ inner_cycle(n / 3); }
unsigned outer_cycle(unsigned n) { return n < 2 ? n : outer_cycle(n / 4) * 5 ^ inner_cycle(n); }

template <class Name, class Function> bool agrees(sycl::queue &queue, const char *name, Function function) {
  constexpr unsigned n = 64;
  unsigned *out = sycl::malloc_device<unsigned>(n, queue);
  queue.parallel_for<Name>(n, [=](sycl::id<1> i) { out[i] = function(i); }).wait_and_throw();
  std::vector<unsigned> got(n);
  queue.copy(out, got.data(), n).wait();
  sycl::free(out, queue);
  for (unsigned i = 0; i < n; ++i)
    if (got[i] != function(i))
      return std::printf("%s, item %u: got %u, want %u\n", name, i, got[i], function(i)), false;
  return true;
}

} // namespace

int main() {
  sycl::queue queue;
  const bool alone = agrees<class lone>(queue, "lone cycles", [](unsigned i) {
    unsigned total = with_chain(nullptr, i % 7) + through_overrides(i, i % 6);
    swapping(&total, i, 3, i % 5);
    for (const unsigned word : by_value({{i, i / 2, 3}}, i % 9).words)
      total = total * 31 + word;
    return total;
  });
  const bool within = agrees<class nested>(queue, "nested cycles", [](unsigned i) { return outer_cycle(i); });
  return alone && within ? 0 : 1;
}
