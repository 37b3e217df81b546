// Constant-initialized tables at namespace, class and function scope read the same in a kernel as on the
// host, with run-time indices.
#include <sycl/sycl.hpp>

#include <cstdio>

struct square_table {
  unsigned v[256];

  constexpr square_table() : v() {
    for (unsigned i = 0; i < 256; ++i)
      v[i] = i * i ^ 0x5a;
  }
};

struct entry {
  char key;
  long long weight;
};

constexpr square_table squares;
static const entry entries[3] = {{'p', 1LL << 35}, {'q', -4}, {'r', 99}};
const signed char steps[2][3] = {{-1, 2, -3}, {4, -5, 6}};
const int zeros[4] = {};

template <int K> struct multiples {
  static constexpr int v[3] = {K, 2 * K, 3 * K};
};

static long long look_up(int which, int i) {
  static const short local[5] = {11, -22, 33, -44, 55};
  switch (which) {
  case 0:
    return squares.v[i];
  case 1:
    return entries[i % 3].key + entries[i % 3].weight;
  case 2:
    return steps[i % 2][i % 3] + zeros[i % 4];
  case 3:
    return (i % 2 ? multiples<5>::v : multiples<9>::v)[i % 3];
  case 4:
    return local[i % 5];
  default:
    return "lookup table"[i % 12];
  }
}

int main() {
  sycl::queue q;
  long long *out = sycl::malloc_host<long long>(6 * 256, q);
  q.parallel_for(sycl::range<2>(6, 256), [=](sycl::item<2> it) {
     out[it.get_linear_id()] = look_up(it[0], it[1]);
   }).wait_and_throw();

  int bad = 0;
  for (int k = 0; k < 6 * 256; ++k)
    if (out[k] != look_up(k / 256, k % 256) && bad++ < 8)
      std::printf("table %d index %d: got %lld, want %lld\n", k / 256, k % 256, out[k],
                  look_up(k / 256, k % 256));
  sycl::free(out, q);
  return bad != 0;
}
