// Shuffles, votes and reductions within a warp.
#include "migrate/rules/rule.hpp"

namespace falx::migrate {

void add_warps(rule_table &table) {
  table.use_part("warps");
  table.rename("warpSize", "cu::warp_size", common_word | warp);

  constexpr unsigned masked = warp | lane_mask;
  table.rewrite("__syncwarp", "sycl::group_barrier(cu::sub_group())", masked);
  table.rewrite("__shfl_sync", "cu::shuffle($1, $2, $3?)", masked);
  table.rewrite("__shfl_up_sync", "cu::shuffle_up($1, $2, $3?)", masked);
  table.rewrite("__shfl_down_sync", "cu::shuffle_down($1, $2, $3?)", masked);
  table.rewrite("__shfl_xor_sync", "cu::shuffle_xor($1, $2, $3?)", masked);
  table.rewrite("__ballot_sync", "cu::ballot($1)", masked);
  table.rewrite("__any_sync", "int(sycl::any_of_group(cu::sub_group(), bool($1)))", masked);
  table.rewrite("__all_sync", "int(sycl::all_of_group(cu::sub_group(), bool($1)))", masked);
  table.rewrite("__match_any_sync", "cu::match_any($1)", masked);
  for (const auto &[cuda, sycl] : {std::pair<std::string, std::string>{"add", "plus"},
                                   {"min", "minimum"},
                                   {"max", "maximum"},
                                   {"and", "bit_and"},
                                   {"or", "bit_or"},
                                   {"xor", "bit_xor"}})
    table.rewrite("__reduce_" + cuda + "_sync",
                  "sycl::reduce_over_group(cu::sub_group(), $1, sycl::" + sycl + "<>())",
                  masked | to_parameters);
}

} // namespace falx::migrate
