// NVIDIA's GPUs behind the target interface: their options, their architectures and their capabilities.
#include "gpu/interface/target.hpp"
#include "kernel/helpers.hpp"
#include "kernel/inline_ptx.hpp"
#include "support/options.hpp"
#include "support/scoped_option.hpp"
#include "support/tool.hpp"
#include "targets/nvptx/steps.hpp"

#include <falx/abi/targets/nvptx.hpp>

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace falx::compiler::nvptx {
namespace {

cl::opt<bool> wanted("falx-cuda", cl::desc("Make images for NVIDIA's GPUs"));
cl::list<unsigned> named_architectures("falx-cuda-architectures", cl::CommaSeparated,
                                       cl::desc("Compute capabilities to make machine code for"));
cl::opt<bool> narrow_sub_groups("falx-narrow-sub-groups",
                                cl::desc("Slice a warp for a kernel that asks for fewer lanes"));
cl::opt<std::string> libdevice("falx-libdevice", cl::desc("The CUDA toolkit's math library"));
cl::opt<std::string> ptxas("falx-ptxas", cl::desc("The CUDA toolkit's assembler"));

/// A driver refuses PTX newer than itself, so each architecture gets the oldest version that will do.
struct generation {
  unsigned architecture;
  unsigned ptx_version;
};
constexpr generation generations[] = {{70, 78}, {72, 78}, {75, 78}, {80, 78},  {86, 78},
                                      {87, 78}, {89, 78}, {90, 78}, {100, 86}, {120, 87}};

/// The newest that LLVM knows and whose PTX a GPU of `architecture` runs.
generation generation_of(unsigned architecture) {
  generation chosen = generations[0];
  for (const generation &known : generations)
    if (known.architecture <= architecture)
      chosen = known;
  return chosen;
}

gpu::capabilities capabilities_of(const generation &chosen, unsigned lanes) {
  using namespace Intrinsic;
  return {.format = abi::target::ptx,
          .extension = ".ptx",
          .architecture = chosen.architecture,
          .vendor_query = primitive::on_cuda,
          .lanes = lanes,
          .global_space = global_space,
          .local_space = shared_space,
          .local_variable_bytes = 48 << 10,
          .thread_id = {nvvm_read_ptx_sreg_tid_x, nvvm_read_ptx_sreg_tid_y, nvvm_read_ptx_sreg_tid_z},
          .block_size = {nvvm_read_ptx_sreg_ntid_x, nvvm_read_ptx_sreg_ntid_y, nvvm_read_ptx_sreg_ntid_z},
          .block_id = {nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_ctaid_y, nvvm_read_ptx_sreg_ctaid_z},
          .end_thread = nvvm_exit,
          .variants = lanes == warp_size ? gpu::variant_set::all : gpu::variant_set::portable,
          .has_real_sums = true,
          .has_dynamic_stack = true,
          .casts_lose_null = true};
}

std::unique_ptr<TargetMachine> machine_for(const generation &chosen) {
  const Triple triple("nvptx64-nvidia-cuda");
  std::string problem;
  const Target *backend = TargetRegistry::lookupTarget(triple, problem);
  if (!backend)
    reportFatalUsageError("this clang cannot make GPU code; use --falx-targets=cpu: " + Twine(problem));
  const scoped_option short_shared_pointers("nvptx-short-ptr", "true");
  return std::unique_ptr<TargetMachine>(backend->createTargetMachine(
      triple, "sm_" + std::to_string(chosen.architecture), "+ptx" + std::to_string(chosen.ptx_version),
      TargetOptions(), std::nullopt, std::nullopt, CodeGenOptLevel::Aggressive));
}

std::string run_ptxas(StringRef ptx, unsigned architecture) {
  const std::string choice = "-arch=sm_" + std::to_string(architecture);
  SmallVector<StringRef> flags{choice};
  if (ptx.contains("\t.loc\t"))
    flags.push_back("-lineinfo");
  return run_tool(ptxas, flags, ptx, "ptx");
}

class nvidia_gpu final : public gpu::target {
public:
  nvidia_gpu(unsigned architecture, unsigned lanes)
      : target(capabilities_of(generation_of(architecture), lanes), machine_for(generation_of(architecture))),
        exact_architecture_(architecture) {}

  void lower_library_calls(kernel &code) const override {
    lower_math(code);
    for (Function *function : functions_of(*code.entry))
      lower_printing(*function);
  }

  void lower_primitives(Function &entry) const override {
    nvptx::lower_primitives(entry, offers.architecture, offers.lanes);
  }

  void make_launchable(Function &entry, const kernel_info &info, ArrayRef<abi::fact> facts) const override {
    make_kernel(entry, info, facts);
  }

  void link_libraries(Module &module) const override {
    link_libdevice(module, libdevice, offers.architecture);
  }

  void lower_late(Function &entry) const override {
    retarget_inline_ptx(entry);
    allow_private_atomics(entry);
    if (options::from_command_line().enabled("filtered-extremes"))
      lower_float_extremes(entry);
    keep_subnormal_sums(entry);
    lower_atomics(entry);
    if (options::from_command_line().enabled("byte-products"))
      fuse_byte_products(entry);
    if (options::from_command_line().enabled("spill-guard"))
      free_registers_if_crowded(entry);
    if (options::from_command_line().enabled("recurrences"))
      shorten_recurrences(entry);
  }

  void free_registers(Function &entry) const override { nvptx::free_registers(entry); }

  void seal(Function &entry, variant &result) const override {
    if (offers.architecture >= first_with_early_launch &&
        options::from_command_line().enabled("early-launch"))
      result.layout.waits_for_previous = wait_for_previous_kernel(entry);
    trim_arguments(entry);
  }

  std::vector<variant> assemble(ArrayRef<variant> variants) const override {
    if (named_architectures.empty() || ptxas.empty())
      return {};
    const std::string cubin = run_ptxas(variants.front().image, exact_architecture_);
    std::vector<variant> assembled;
    for (const variant &text : variants) {
      variant &code = assembled.emplace_back(variant{text.layout, text.facts, text.symbol, cubin,
                                                     text.native ? CloneModule(*text.native) : nullptr});
      code.layout.runs_on = abi::target::cubin;
      code.layout.architecture = exact_architecture_;
    }
    return assembled;
  }

private:
  unsigned exact_architecture_; ///< ptxas may know one that LLVM does not.
};

class nvidia final : public gpu::family {
  bool is_wanted() const override { return wanted; }

  std::string obstacle_in(const Instruction &instruction) const override {
    if (is_inline_ptx(instruction) && !has_ptx_operands(cast<CallBase>(instruction)))
      return "gives FALX_PTX an operand that is no scalar of 16, 32 or 64 bits";
    return {};
  }

  /// Without a named architecture, one image serves every GPU, unless newer ones have a better instruction.
  std::vector<std::unique_ptr<gpu::target>> targets_for(const kernel &code) const override {
    // Programs instantiate their kernels for the sub-groups of every vendor.
    const unsigned required = code.info.asks.cuda_sub_group_size,
                   lanes = required != 0 ? required : warp_size;
    if (lanes != warp_size && !(narrow_sub_groups && is_contained(abi::nvptx::narrow_sub_group_sizes, lanes)))
      return {};
    std::vector<unsigned> architectures = named_architectures;
    if (architectures.empty()) {
      architectures.push_back(abi::nvptx::oldest_architecture);
      if (!calls_of(*code.entry, primitive::sub_group_reduce).empty())
        architectures.push_back(first_with_redux);
      for (const CallBase *question : calls_of(*code.entry, primitive::architecture_at_least))
        if (const generation *first = std::ranges::lower_bound(generations, constant_operand(*question, 0),
                                                               {}, &generation::architecture);
            first != std::end(generations))
          architectures.push_back(first->architecture);
    }
    llvm::sort(architectures, std::greater<>());
    architectures.erase(llvm::unique(architectures), architectures.end());
    std::vector<std::unique_ptr<gpu::target>> targets;
    targets.reserve(architectures.size());
    for (const unsigned architecture : architectures)
      targets.push_back(std::make_unique<nvidia_gpu>(architecture, lanes));
    return targets;
  }
};

const gpu::families::Add<nvidia> registration("cuda", "NVIDIA's GPUs");

} // namespace
} // namespace falx::compiler::nvptx
