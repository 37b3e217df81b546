// A long chain of barriers that some work-groups skip gives the right result, also in a loop and after some
// items have returned.
// builds: O2
#include <sycl/sycl.hpp>

#include <cstdio>
#include <vector>

constexpr int size = 64, active = 40, groups = 6, rounds = 2, steps = 16;

bool takes_step(int group, int round, int step) { return (group * 5 + round) >> step % 5 & 1; }

template <int... Step>
void rotate(sycl::nd_item<1> item, int *tile, int round, std::integer_sequence<int, Step...> /*steps*/) {
  const int me = item.get_local_id(0);
  const auto step = [&](int distance) {
    const int passed = tile[(me + distance) % active];
    item.barrier();
    tile[me] = passed + me;
    item.barrier();
  };
  ((takes_step(item.get_group(0), round, Step) ? step(Step + 1) : void()), ...);
}

int main() {
  sycl::queue q;
  std::vector<int> got(groups * size);
  int *tiles = sycl::malloc_device<int>(got.size(), q);
  q.fill(tiles, 1, got.size()).wait();
  q.parallel_for(sycl::nd_range<1>(got.size(), size), [=](sycl::nd_item<1> item) {
     if (item.get_local_id(0) >= active)
       return;
#pragma nounroll
     for (int round = 0; round < rounds; ++round)
       rotate(item, tiles + size * item.get_group(0), round, std::make_integer_sequence<int, steps>());
   }).wait();
  q.copy(tiles, got.data(), got.size()).wait();
  sycl::free(tiles, q);

  for (int group = 0; group < groups; ++group) {
    std::vector<int> want(size, 1);
    for (int turn = 0; turn < rounds * steps; ++turn)
      if (const std::vector<int> before = want; takes_step(group, turn / steps, turn % steps))
        for (int i = 0; i < active; ++i)
          want[i] = before[(i + turn % steps + 1) % active] + i;
    if (!std::equal(want.begin(), want.end(), got.begin() + group * size)) {
      std::printf("group %d is wrong\n", group);
      return 1;
    }
  }
}
