// Links ROCm's device libraries. They read how they are being compiled from constants such as
// `__oclc_ISA_version`, which ROCm keeps in a small library for each value. Here they are defined in place.
#include "support/library.hpp"
#include "targets/amdgpu/steps.hpp"

#include <falx/abi/targets/amdgpu.hpp>

#include <llvm/ADT/StringSwitch.h>

using namespace llvm;

namespace falx::compiler::amdgpu {
namespace {

/// The others turn on unsafe math, or flush subnormal numbers.
unsigned control_value(StringRef name, unsigned architecture) {
  const unsigned wave_size = abi::amdgpu::wave_size(architecture);
  const unsigned generation = (architecture >> 12) * 10 + (architecture >> 8 & 15);
  return StringSwitch<unsigned>(name)
      .Case("ABI_version", code_object_version)
      .Case("ISA_version", 1000 * generation + 100 * (architecture >> 4 & 15) + (architecture & 15))
      .Case("correctly_rounded_sqrt32", 1)
      .Case("wavefrontsize64", wave_size == 64)
      .Case("wavefrontsize_log2", Log2_32(wave_size))
      .Default(0);
}

} // namespace

bool link_rocm_library(Module &module, StringRef folder, StringRef name, unsigned architecture) {
  const std::string prefix = ("__" + name + "_").str();
  if (none_of(module,
              [&](const Function &each) { return each.getName().starts_with(prefix) && !each.use_empty(); }))
    return false;
  link_library(module, (folder + "/" + name + ".bc").str());
  for (GlobalVariable &control : module.globals())
    if (StringRef question = control.getName();
        control.isDeclaration() && question.consume_front("__oclc_")) {
      control.setInitializer(ConstantInt::get(control.getValueType(), control_value(question, architecture)));
      control.setLinkage(GlobalValue::InternalLinkage);
    }
  return true;
}

} // namespace falx::compiler::amdgpu
