#include "ptx/ptx.hpp"

namespace falx::compiler::ptx {

translation translate(const kernel &, const options &, bool) { return {{}, "no image"}; }

} // namespace falx::compiler::ptx
