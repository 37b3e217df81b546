// AMD's GPUs behind the target interface: their options, their capabilities and the order of the last steps.
#include "gpu/interface/target.hpp"
#include "kernel/inline_ptx.hpp"
#include "support/options.hpp"
#include "targets/amdgpu/steps.hpp"

#include <falx/abi/targets/amdgpu.hpp>

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace falx::compiler::amdgpu {
namespace {

cl::list<unsigned> architectures("falx-hip-architectures", cl::CommaSeparated,
                                 cl::desc("AMD's GPUs to make code objects for, as in 0x90a"));
cl::opt<std::string> rocm_libraries("falx-rocm-libraries", cl::desc("The folder of ROCm's device libraries"));
cl::opt<std::string> lld("falx-lld", cl::desc("The linker of code objects"));
cl::opt<bool> embeds_bitcode("falx-hip-bitcode", cl::desc("For the mock driver: put the IR in code objects"));

gpu::capabilities capabilities_of(unsigned architecture, const wave_layout &layout) {
  using namespace Intrinsic;
  return {.format = abi::target::amdgpu,
          .extension = ".hsaco",
          .architecture = architecture,
          .vendor_query = primitive::on_hip,
          .lanes = layout.sub_group_size,
          .global_space = AMDGPUAS::GLOBAL_ADDRESS,
          .local_space = AMDGPUAS::LOCAL_ADDRESS,
          .local_variable_bytes = 64 << 10,
          .thread_id = {amdgcn_workitem_id_x, amdgcn_workitem_id_y, amdgcn_workitem_id_z},
          .block_size = {},
          .block_id = {amdgcn_workgroup_id_x, amdgcn_workgroup_id_y, amdgcn_workgroup_id_z},
          .end_thread = amdgcn_endpgm, // It ends the whole wave, as a stop may.
          .variants =
              layout.sub_group_size == layout.wave_size ? gpu::variant_set::all : gpu::variant_set::portable,
          .stack_grows_up = true};
}

std::unique_ptr<TargetMachine> machine_for(unsigned architecture) {
  const Triple triple("amdgcn-amd-amdhsa");
  std::string problem;
  const Target *backend = TargetRegistry::lookupTarget(triple, problem);
  if (!backend)
    reportFatalUsageError("this clang cannot make code for AMD's GPUs: " + Twine(problem));
  return std::unique_ptr<TargetMachine>(
      backend->createTargetMachine(triple, "gfx" + utohexstr(architecture, /*LowerCase=*/true),
                                   "+wavefrontsize" + utostr(abi::amdgpu::wave_size(architecture)),
                                   TargetOptions(), Reloc::PIC_, std::nullopt, CodeGenOptLevel::Aggressive));
}

class amd_gpu final : public gpu::target {
public:
  amd_gpu(unsigned architecture, const wave_layout &layout)
      : target(capabilities_of(architecture, layout), machine_for(architecture)), layout_(layout) {}

  /// The common steps expect variables to have plain pointers, which AMDGPU's triple forbids. So the module
  /// gets that only when they are done.
  void retarget(Module &module) const override {
    module.setTargetTriple(Triple());
    module.setDataLayout(data_layout() + "-A0-G0");
  }

  void lower_library_calls(kernel &code) const override {
    drop_host_forms(*code.module);
    lower_math(code);
    lower_services(code);
  }

  void lower_primitives(Function &entry) const override { amdgpu::lower_primitives(entry, layout_); }

  void make_launchable(Function &entry, const kernel_info &info, ArrayRef<abi::fact> facts) const override {
    describe_entry(entry, info, facts);
  }

  void link_libraries(Module &module) const override {
    module.setTargetTriple(machine().getTargetTriple());
    module.setDataLayout(data_layout());
    module.addModuleFlag(Module::Error, "amdhsa_code_object_version", code_object_version);
    place_variables(module);
    link_rocm_library(module, rocm_libraries, "ocml", offers.architecture);
  }

  void lower_late(Function &entry) const override { rename_scopes(entry); }
  void seal(Function & /*entry*/, variant & /*result*/) const override {}
  std::vector<variant> assemble(ArrayRef<variant> /*variants*/) const override { return {}; }

  void emit(Module &module, const kernel_info &info, ArrayRef<variant *> variants) const override {
    for (const variant *each : variants)
      make_kernel(*module.getFunction(each->symbol), info, *each);
    const auto own_functions = to_vector(
        make_pointer_range(make_filter_range(module, [](Function &each) { return !each.isDeclaration(); })));
    run(module, "function(infer-address-spaces,dce)");
    // This library waits for the host in loops of its own, which no earlier step should take for the
    // kernel's.
    if (link_rocm_library(module, rocm_libraries, "ockl", offers.architecture))
      run(module, "function(sccp,instsimplify,simplifycfg)");
    // Nothing may simplify the control flow after this.
    if (count_if(own_functions, [](Function *function) { return yield_in_spin_waits(*function); }) != 0)
      run(module, "function(lower-switch,fix-irreducible)");
    forget_unused_inputs(module);
    run(module, "globaldce,amdgpu-attributor");

    if (embeds_bitcode)
      embed_bitcode(module);
    const std::string image = write_code_object(module, machine(), lld);
    for (variant *each : variants)
      each->image = image;
  }

private:
  /// `__int128` keeps the host's alignment, so that structs keep their layout.
  std::string data_layout() const {
    return machine().createDataLayout().getStringRepresentation() + "-i128:128";
  }

  wave_layout layout_;
};

class amd final : public gpu::family {
  bool is_wanted() const override { return !architectures.empty(); }
  StringRef without_image() const override { return "it has no code for AMD's GPUs"; }

  std::string obstacle_in(const Instruction &instruction) const override {
    return reachable_.contains(*instruction.getParent()) ? find_obstacle(instruction) : "";
  }

  /// Programs instantiate their kernels for the sub-groups of every vendor, so a size may have no target.
  std::vector<std::unique_ptr<gpu::target>> targets_for(const kernel &code) const override {
    std::vector<std::unique_ptr<gpu::target>> targets;
    const unsigned required = code.info.asks.required_sub_group_size;
    for (const unsigned architecture : reverse(architectures)) {
      const unsigned wave = abi::amdgpu::wave_size(architecture), lanes = required != 0 ? required : wave;
      if (isPowerOf2_32(lanes) && lanes >= abi::amdgpu::least_sub_group_size && lanes <= wave)
        targets.push_back(std::make_unique<amd_gpu>(architecture, wave_layout{wave, lanes}));
    }
    return targets;
  }

  mutable blocks_off_cuda reachable_;
};

const gpu::families::Add<amd> registration("hip", "AMD's GPUs");

} // namespace
} // namespace falx::compiler::amdgpu
