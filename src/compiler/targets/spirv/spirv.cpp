// The devices that take SPIR-V behind the target interface, and the order of the last steps.
//
// Until its code is final, a kernel keeps its primitives and the host's plain pointers. Then each variant is
// brought down to the few forms that every driver takes, and written out as a module of its own.
#include "gpu/interface/target.hpp"
#include "kernel/helpers.hpp"
#include "support/copy.hpp"
#include "support/options.hpp"
#include "support/step.hpp"
#include "targets/spirv/adapt/steps.hpp"
#include "targets/spirv/ir/machine.hpp"
#include "targets/spirv/legalise/steps.hpp"
#include "targets/spirv/obstacles.hpp"
#include "targets/spirv/write/writer.hpp"

#include <falx/abi/targets/spirv.hpp>

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace falx::compiler::spirv {
namespace {

enum class demand : std::uint8_t { none, implied, named };

cl::opt<demand> wanted("falx-spirv", cl::desc("Make SPIR-V images"), cl::init(demand::none),
                       cl::values(clEnumValN(demand::implied, "implied", "Of the kernels that allow it"),
                                  clEnumValN(demand::named, "named", "Warn of the other kernels")));

gpu::capabilities capabilities_for(unsigned lanes, unsigned architecture, gpu::variant_set variants) {
  using namespace Intrinsic;
  return {.format = abi::target::spirv,
          .extension = ".spv",
          .architecture = architecture,
          .vendor_query = primitive::on_gpu,
          .lanes = lanes,
          .global_space = global_space,
          .local_space = local_space,
          .local_variable_bytes = 32 << 10,
          .thread_id = {spv_thread_id_in_group, spv_thread_id_in_group, spv_thread_id_in_group},
          .block_size = {spv_workgroup_size, spv_workgroup_size, spv_workgroup_size},
          .block_id = {spv_group_id, spv_group_id, spv_group_id},
          .end_thread = spv_discard,
          .variants = variants};
}

/// Code that was written for GPUs passes values between lanes through volatile memory, with no barrier. That
/// works only if the driver keeps the sub-group together.
bool counts_on_lock_step(const Function &function) {
  return any_of(instructions(function),
                [](const Instruction &each) { return isa<LoadInst>(each) && each.isVolatile(); });
}

class spirv_device final : public gpu::target {
public:
  explicit spirv_device(const gpu::capabilities &offered) : target(offered, make_machine()) {}

  void lower_library_calls(kernel &code) const override {
    lower_math(code);
    for (Function &function : *code.module)
      if (!function.isDeclaration()) {
        function.addFnAttr("no-builtins"); // Or the optimiser would turn a loop into `strlen`.
        lower_printing(function);
        report_traps(function);
      }
  }

  // The rest waits for `emit`, which sees each variant alone and with nothing left to call.
  void lower_primitives(Function & /*entry*/) const override {}
  void make_launchable(Function & /*entry*/, const kernel_info & /*info*/,
                       ArrayRef<abi::fact> /*facts*/) const override {}
  void link_libraries(Module & /*module*/) const override {}
  void lower_late(Function & /*entry*/) const override {}
  void seal(Function & /*entry*/, variant & /*result*/) const override {}
  std::vector<variant> assemble(ArrayRef<variant> /*variants*/) const override { return {}; }

  void emit(Module &module, const kernel_info &info, ArrayRef<variant *> variants) const override {
    StripDebugInfo(module);
    for (variant *each : variants) {
      each->image = write_variant(*copy_reachable(module.getFunction(each->symbol)), info, *each);
      if (offers.variants != gpu::variant_set::general)
        keep_file(options::from_command_line(), each->symbol, offers.extension, each->image);
    }
  }

private:
  std::string write_variant(Module &module, const kernel_info &info, variant &made) const {
    Function *entry = module.getFunction(made.symbol);
    const bool has_sub_groups = offers.architecture != abi::spirv::any_device;
    const bool keeps_step = has_sub_groups && any_of(module, counts_on_lock_step);
    step("meet", module, [&] {
      inline_calls(*entry);
      end_by_returning(*entry);
      run(module, "function(sroa,simplifycfg,lower-switch),globaldce");
      if (options::from_command_line().enabled("shuffle-ladders"))
        fold_ladders(*entry, offers.lanes);
      meet_in_rounds(*entry, has_sub_groups ? 0 : offers.lanes);
      inline_calls(*entry);
    });
    const unsigned lanes = keeps_step || uses_sub_groups(*entry) ? offers.lanes : 0;
    step("launchable", module, [&] {
      entry = &make_kernel(*entry, info, made, /*as_one_row=*/lanes != 0);
      lower_sub_groups(*entry, lanes);
      if (options::from_command_line().enabled("index-extension"))
        widen_indices(*entry);
      run(module, "function(sroa,early-cse),globaldce");
    });
    const auto for_all_functions = [&](void (*change)(Function &)) {
      for (Function &function : module)
        if (!function.isDeclaration())
          change(function);
    };
    step("scalars", module, [&] {
      for_all_functions(gather_variables);
      for_all_functions(expand_memory_intrinsics);
      for_all_functions(split_aggregates);
      for_all_functions(expand_vector_casts);
      run(module, "function(scalarizer<load-store>,dce)");
    });
    step("address-spaces", module, [&] {
      for_all_functions(name_address_spaces);
      run(module, "function(infer-address-spaces,dce,lower-switch)");
    });
    step("legalise", module, [&] {
      for_all_functions(lower_atomics);
      for_all_functions(expand_operations);
      for_all_functions([](Function &function) { EliminateUnreachableBlocks(function); });
      run(module, "function(dce)");
      for_all_functions(split_odd_integers);
      run(module, "function(fix-irreducible,dce)");
    });
    return write_module(*entry, lanes);
  }
};

class spirv_family final : public gpu::family {
  bool is_wanted() const override { return wanted != demand::none; }
  bool is_optional() const override { return wanted == demand::implied; }
  bool has_chains() const override { return false; }
  StringRef without_image() const override { return "it has no SPIR-V"; }

  std::string obstacle_in(const Instruction &instruction) const override {
    return obstacles_.find(instruction);
  }

  /// A device whose own sub-groups will not do gets the general variant, with sub-groups made in software.
  std::vector<std::unique_ptr<gpu::target>> targets_for(const kernel &code) const override {
    const unsigned required = code.info.asks.required_sub_group_size;
    const unsigned lanes =
        is_contained(abi::spirv::sub_group_sizes, required) ? required : abi::default_sub_group_size;
    std::vector<std::unique_ptr<gpu::target>> targets;
    const auto add = [&](unsigned architecture, gpu::variant_set variants) {
      targets.push_back(std::make_unique<spirv_device>(capabilities_for(lanes, architecture, variants)));
    };
    if (any_of(*code.module, uses_sub_groups) ||
        (code.info.kind == abi::kernel_kind::nd_range && any_of(*code.module, counts_on_lock_step))) {
      add(lanes, gpu::variant_set::portable);
      add(abi::spirv::any_device, gpu::variant_set::general);
    } else {
      add(abi::spirv::any_device, gpu::variant_set::portable);
    }
    return targets;
  }

  mutable obstacle_finder obstacles_;
};

const gpu::families::Add<spirv_family> registration("spirv", "The devices of OpenCL and Level Zero");

} // namespace
} // namespace falx::compiler::spirv
