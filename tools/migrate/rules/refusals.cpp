// Advice for what neither a rule nor the layer has. Any other such name is refused too.
#include "migrate/rules/rule.hpp"

namespace falx::migrate {

void add_refusals(rule_table &table) {
  table.refuse("thrust::* cub::*",
               "Falx lacks this part of Thrust or CUB; use oneDPL, or the standard library on the host");
  table.refuse("cuda::*", "Falx lacks this part of libcu++; use the standard library, or sycl::atomic_ref");
  table.refuse("cooperative_groups::*", "Falx lacks this kind of group; use blocks, tiles or the grid");
}

} // namespace falx::migrate
