// CUB's block and warp collectives, and what they take from libcu++.
#include "common/text.hpp"
#include "migrate/rules/rule.hpp"

namespace falx::migrate {

void add_cub(rule_table &table) {
  for (const std::string &name :
       tools::split("plus minus multiplies less greater numeric_limits is_same is_same_v "
                    "conditional_t enable_if_t pair tuple array size_t get make_pair make_tuple tie",
                    " "))
    table.rename("cuda::" + name, "std::" + name);
  table.rename("cuda::minimum", "sycl::minimum");
  table.rename("cuda::maximum", "sycl::maximum");
  table.keep(
      "cuda::min cuda::max cuda::lowest cuda::infinity cuda::epsilon cuda::value cuda::first cuda::second");

  // A project may name these namespaces and use nothing in them.
  table.use_part("thrust/functional.hpp");
  table.keep("thrust");
  table.use_part("names/matrices.hpp");
  table.keep("nvcuda");

  table.use_part("cub");
  table.rename("cub", "cu::cub");
  for (const std::string &name : tools::split(
           "BlockReduce BlockScan WarpReduce WarpScan TempStorage Sum Reduce InclusiveSum ExclusiveSum "
           "InclusiveScan ExclusiveScan BlockReduceAlgorithm BlockScanAlgorithm BLOCK_REDUCE_* BLOCK_SCAN_* "
           "KeyValuePair key value ArgMin ArgMax",
           " "))
    table.keep("cub::" + name, warp);
  table.use_part("cub_transfers");
  for (const std::string &name : tools::split("BlockLoad* BlockStore* Load Store", " "))
    table.keep("cub::" + name);
  for (const std::string &way : tools::split("DIRECT STRIPED VECTORIZE TRANSPOSE WARP_TRANSPOSE", " "))
    table.keep("cub::BLOCK_LOAD_" + way + " cub::BLOCK_STORE_" + way);
}

} // namespace falx::migrate
