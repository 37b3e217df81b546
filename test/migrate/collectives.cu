// Cooperative groups, and CUB.
// RUN: %migrate %s %t | FileCheck %s
// RUN: on-mock-gpu %t/program
#include "Inputs/expect.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/cub.cuh>

// CHECK: namespace cg = cu::groups;
namespace cg = cooperative_groups;

__global__ void tiles() {
  const cg::thread_block block = cg::this_thread_block();
  const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  const int rank = tile.thread_rank();
  EXPECT(rank == threadIdx.x % 8 && tile.meta_group_rank() == block.thread_rank() / 8 && block.size() == 64);
  EXPECT(cg::reduce(tile, rank, cg::plus<int>()) == 28);
  EXPECT(cg::reduce(tile, rank, cg::greater<int>()) == 7);
  EXPECT(cg::exclusive_scan(tile, 2) == 2 * rank);
  EXPECT(tile.ballot(rank < 2) == 3);
  block.sync();
}

__global__ void sums(int *values) {
  using reduce = cub::BlockReduce<int, 96>;
  using scan = cub::BlockScan<int, 96>;
  using load = cub::BlockLoad<int, 96, 2, cub::BLOCK_LOAD_TRANSPOSE>;
  using store = cub::BlockStore<int, 96, 2, cub::BLOCK_STORE_STRIPED>;
  __shared__ union {
    reduce::TempStorage reducing;
    scan::TempStorage scanning;
    load::TempStorage loading;
    store::TempStorage storing;
  } storage;
  __shared__ cub::WarpReduce<int>::TempStorage of_warps[3];
  const int i = threadIdx.x;
  const int sum = reduce(storage.reducing).Sum(i, 70),
            of_warp = cub::WarpReduce<int>(of_warps[i / 32]).Sum(1);
  EXPECT((i != 0 || sum == 69 * 35) && (i % 32 != 0 || of_warp == 32));
  __syncthreads();

  using place = cub::KeyValuePair<int, float>;
  __shared__ cub::BlockReduce<place, 96>::TempStorage places;
  const place best = cub::BlockReduce<place, 96>(places).Reduce(place(i, i % 40), cub::ArgMax());
  EXPECT(i != 0 || (best.key == 39 && best.value == 39));

  int items[2], total = 0;
  load(storage.loading).Load(values, items, 191, 5);
  __syncthreads();
  scan(storage.scanning).ExclusiveSum(items, items, total);
  EXPECT(items[1] == 2 * i + 1 && total == 196);
  __syncthreads();
  store(storage.storing).Store(values, items);
}

int main() {
  tiles<<<2, 64>>>();
  int *values = nullptr;
  cudaMallocHost(&values, 192 * sizeof(int));
  for (int i = 0; i < 192; ++i)
    values[i] = 1;
  sums<<<1, 96>>>(values);
  cudaDeviceSynchronize();
  EXPECT(values[3] == 6 && values[96 + 3] == 7);
  return verdict();
}
