// CUB's block and warp collectives, and what they take from libcu++.
#include "common/text.hpp"
#include "migrate/rules/rule.hpp"

namespace falx::migrate {

void add_cub(rule_table &table) {
  for (const std::string &name :
       tools::split("plus minus multiplies less greater numeric_limits is_same is_same_v "
                    "conditional_t enable_if_t pair tuple array size_t",
                    " "))
    table.rename("cuda::" + name, "std::" + name);
  table.rename("cuda::minimum", "sycl::minimum");
  table.rename("cuda::maximum", "sycl::maximum");
  table.keep("cuda::min cuda::max cuda::lowest cuda::infinity cuda::epsilon cuda::value");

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
  table.refuse("cub::*", "only CUB's reductions, scans, loads and stores have a counterpart; oneDPL has the "
                         "device-wide algorithms");
}

} // namespace falx::migrate
