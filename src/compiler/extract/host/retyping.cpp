// A placement `new` may change the type of what lies at an address, but clang leaves no trace of it in the
// IR. The optimiser then takes the last store here for one that changes nothing, even if `p` and `q` are
// equal:
//
//   int saved = *p;  new (q) float(7);  new (p) int(saved);
//
// Falx's own uses do not count, since each makes an object in memory that only ever holds that type.
#include "extract/host/retyping.hpp"

#include "extract/host/names.hpp"
#include "support/aliasing.hpp"
#include "support/reach.hpp"

using namespace llvm;

namespace falx::compiler::extract {

void respect_placement_new(ArrayRef<Function *> roots, const annotations &annotated) {
  const function_set retyping = callers_among(reached_from(roots), [&](const Function &function) {
    return annotated.retyping.contains(&function) && !is_falx_function(function);
  });
  const auto retypes = [&](Function *root) { return retyping.contains(root); };
  for (Function *function : reached_from(to_vector(make_filter_range(roots, retypes))))
    forget_types(*function);
}

} // namespace falx::compiler::extract
