#include "spmd/spmd.hpp"

namespace falx::compiler::spmd {

translation translate(const kernel & /*code*/, const options & /*settings*/) {
  return {.variants = {}, .report = "portable code"};
}

} // namespace falx::compiler::spmd
