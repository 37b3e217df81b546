// Cooperative groups. The support header has their blocks and tiles under the same names.
#include "common/text.hpp"
#include "migrate/rules/rule.hpp"

namespace falx::migrate {

void add_groups(rule_table &table) {
  table.use_part("groups");
  table.rename("cooperative_groups", "cu::groups");
  for (const std::string &name :
       tools::split("thread_block this_thread_block sync thread_rank size num_threads "
                    "group_index thread_index dim_threads group_dim",
                    " "))
    table.keep("cooperative_groups::" + name);
  for (const std::string &name : tools::split(
           "thread_block_tile tiled_partition meta_group_rank meta_group_size shfl shfl_up shfl_down "
           "shfl_xor any all ballot match_any reduce inclusive_scan exclusive_scan plus less greater "
           "bit_and bit_or bit_xor",
           " "))
    table.keep("cooperative_groups::" + name, warp);
}

} // namespace falx::migrate
