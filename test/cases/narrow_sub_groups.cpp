// Sub-groups that share a warp see only their own lanes, and may each take another path.
// builds: O0 O2
// flags: --falx-narrow-sub-groups
#include <sycl/sycl.hpp>

#include <sycl/ext/oneapi/matrix/matrix.hpp>

#include <algorithm>
#include <cstdio>

namespace ext = sycl::ext::oneapi::experimental;
namespace mx = ext::matrix;

constexpr int items = 90; // The last sub-group is partial.

template <int Lanes> bool collectives_are_right(sycl::queue &queue, int *results) {
  queue
      .parallel_for(
          sycl::nd_range<1>(items, items),
          [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(Lanes)]] {
            const sycl::sub_group own = item.get_sub_group();
            const long id = item.get_global_id(0), lane = id % Lanes, first = id - lane;
            const long size = std::min<long>(Lanes, items - first);
            const auto odd = sycl::ext::oneapi::group_ballot(own, id % 2 == 1);
            const long next = sycl::shift_group_left(own, id), previous = sycl::shift_group_right(own, id);
            bool is_right = next == id + 1 || lane == size - 1;
            is_right &= previous == id - 1 || lane == 0;
            is_right &=
                sycl::select_from_group(own, id << 32, size - 1 - lane) >> 32 == first + size - 1 - lane;
            is_right &= sycl::permute_group_by_xor(own, id, 1) == (id ^ 1);
            is_right &= sycl::inclusive_scan_over_group(own, 1.0F, sycl::plus<>()) == lane + 1;
            is_right &= sycl::any_of_group(own, id == 0) == (first == 0);
            is_right &= odd.count() == size / 2 && odd.find_high()[0] == std::size_t(size - 1);
            for (long round = 0; round < first / Lanes % 3; ++round) {
              is_right &= sycl::reduce_over_group(own, int(id), sycl::maximum<>()) == first + size - 1;
              sycl::group_barrier(own);
            }
            const auto alike = ext::binary_partition(own, id % 2 == 1);
            is_right &= sycl::group_broadcast(alike, lane, size / 2 - 1) == size - 2 + id % 2;
            results[id] = is_right;
          })
      .wait();
  const auto right = std::count(results, results + items, 1);
  std::printf("%d lanes: %td of %d right\n", Lanes, right, items);
  return right == items;
}

/// The instructions for matrices need a whole warp.
bool product_is_right(sycl::queue &queue) {
  constexpr int tile = 16;
  float *sums = sycl::malloc_shared<float>(2 * tile * tile, queue);
  queue
      .parallel_for(
          sycl::nd_range<1>(32, 32),
          [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(16)]] {
            const sycl::sub_group own = item.get_sub_group();
            const int number = own.get_group_linear_id();
            mx::joint_matrix<sycl::sub_group, sycl::half, mx::use::a, tile, tile, mx::layout::row_major> a;
            mx::joint_matrix<sycl::sub_group, sycl::half, mx::use::b, tile, tile, mx::layout::row_major> b;
            mx::joint_matrix<sycl::sub_group, float, mx::use::accumulator, tile, tile> sum;
            mx::joint_matrix_fill(own, a, 1.0F + number);
            mx::joint_matrix_fill(own, b, 2.0F);
            mx::joint_matrix_fill(own, sum, 1.0F);
            mx::joint_matrix_mad(own, sum, a, b, sum);
            const auto start =
                sycl::address_space_cast<sycl::access::address_space::global_space,
                                         sycl::access::decorated::no>(sums + number * tile * tile);
            mx::joint_matrix_store(own, sum, start, tile, mx::layout::row_major);
          })
      .wait();
  const bool is_right = std::count(sums, sums + tile * tile, 33.0F) == tile * tile &&
                        std::count(sums + tile * tile, sums + 2 * tile * tile, 65.0F) == tile * tile;
  std::printf("product: %s\n", is_right ? "right" : "wrong");
  sycl::free(sums, queue);
  return is_right;
}

int main() {
  sycl::queue queue;
  int *results = sycl::malloc_shared<int>(items, queue);
  const bool is_right = collectives_are_right<4>(queue, results) &&
                        collectives_are_right<8>(queue, results) &&
                        collectives_are_right<16>(queue, results) && product_is_right(queue);
  sycl::free(results, queue);
  return is_right ? 0 : 1;
}
