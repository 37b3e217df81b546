// The order of the GPU back end's steps. All variants of a kernel are entries of one PTX module.
#include "gpu/translate.hpp"

#include "gpu/plan.hpp"
#include "gpu/steps.hpp"
#include "kernel/diagnostic.hpp"
#include "kernel/inline_ptx.hpp"
#include "kernel/primitive.hpp"
#include "targets/nvptx/target.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

// Up to the point where loops of known length are unrolled, but not the others.
constexpr StringLiteral simplification =
    "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,correlated-propagation,"
    "loop-mssa(loop-rotate,licm),loop(loop-deletion,loop-unroll-full),sroa,gvn,instcombine<no-verify-"
    "fixpoint>,"
    "simplifycfg,adce)";
constexpr StringLiteral optimisation = "default<O3>,function(infer-address-spaces,infer-alignment)";
constexpr StringLiteral tidying = "function(early-cse<memssa>,instsimplify,loop-mssa(licm),adce),globaldce";

bool has_fact(ArrayRef<abi::fact> facts, abi::fact::kind what) {
  return any_of(facts, [&](const abi::fact &known) { return known.what == what; });
}

kernel copy_of(const kernel &code, const options &settings) {
  kernel copy = code.clone(settings.lineinfo);
  if (settings.lineinfo)
    keep_only_user_lines(*copy.module);
  return copy;
}

/// Gives the entry its second parameter.
void add_arguments(kernel &code) {
  Function &old = *code.entry;
  Type *pointer = old.getArg(0)->getType();
  code.entry = Function::Create(FunctionType::get(old.getReturnType(), {pointer, pointer}, false),
                                GlobalValue::ExternalLinkage, "", *code.module);
  code.entry->takeName(&old);
  code.entry->setAttributes(old.getAttributes());
  code.entry->addParamAttr(1, Attribute::NoAlias);
  code.entry->addParamAttr(1, Attribute::ReadOnly);
  code.entry->addDereferenceableParamAttr(1, sizeof(abi::gpu_arguments));
  code.entry->setSubprogram(old.getSubprogram());
  code.entry->splice(code.entry->end(), &old);
  old.getArg(0)->replaceAllUsesWith(code.entry->getArg(0));
  old.eraseFromParent();
}

/// Builds the variants of one kernel for one architecture.
class image_builder {
public:
  image_builder(const kernel &code, const options &settings, const target &gpu)
      : original_(code), code_(copy_of(code, settings)), info_(code.info), settings_(settings), gpu_(gpu) {}

  std::vector<variant> build(bool specialise) {
    prepare();
    std::vector<variant> variants;
    for (const recipe &plan :
         specialise ? plan_variants(*code_.entry, info_, settings_) : std::vector<recipe>{{"general", {}}})
      if (std::optional<variant> made = make_variant(plan))
        variants.push_back(std::move(*made));
    code_.entry->eraseFromParent();

    Module &module = *code_.module;
    link_libdevice(module, settings_.libdevice, gpu_.architecture());
    gpu_.run(module, optimisation);
    for (variant &each : variants)
      finish(*module.getFunction(each.symbol), each);
    gpu_.run(module, tidying);
    for (variant &each : variants) {
      Function &entry = *module.getFunction(each.symbol);
      if (gpu_.architecture() >= first_with_early_launch && settings_.enabled("early-launch"))
        each.layout.waits_for_previous = wait_for_previous_kernel(entry);
      trim_arguments(entry);
    }
    if (settings_.lineinfo)
      keep_only_user_lines(module);
    if (verifyModule(module, &errs()))
      reportFatalInternalError("Falx made invalid GPU code for the kernel " + Twine(info_.name));

    keep_module(settings_, info_.symbol, ".gpu.ll", module);
    const std::string text = gpu_.emit(module);
    for (variant &each : variants)
      each.image = text;
    return variants;
  }

private:
  void prepare() {
    gpu_.retarget(*code_.module);
    add_arguments(code_);
    Function &entry = *code_.entry;
    replace_calls(entry, primitive::on_cuda,
                  [](CallBase &call) { return ConstantInt::getTrue(call.getType()); });
    demote_long_double(entry);
    gpu_.run(*code_.module, "function(simplifycfg,scalarizer)");
    lower_math(code_);
    lower_printing(entry);
    derive_lanes(entry, info_.kind == abi::kernel_kind::nd_range ? info_.dimensions : 0);
    shares_groups_ = settings_.enabled("group-sharing") && inline_ptx_in(entry).empty() &&
                     share_groups(entry, info_.slots);
    keep_items_on_one_thread(entry);
    fixed_local_bytes_ = lay_out_local_memory(entry);
    mark_read_only_loads(entry);
    pass_device_globals(entry, info_.globals);
    gpu_.run(*code_.module, ("globaldce," + simplification).str());
    fuse_multiply_adds(entry);
  }

  /// The size of a block, where it is known: the runtime chooses that of a range kernel.
  std::vector<abi::fact> block_facts(const recipe &plan) const {
    if (info_.kind == abi::kernel_kind::range && info_.dimensions == 1 && plan.items_per_thread > 1)
      return {{abi::fact::kind::local_equals, 0, abi::range_block_size}};
    return {};
  }

  std::uint32_t known_local_stride(ArrayRef<abi::fact> facts) const {
    for (const abi::fact &known : facts)
      if (known.what == abi::fact::kind::local_bytes_equals)
        return alignTo(fixed_local_bytes_ + known.value, abi::local_memory_alignment);
    return 0;
  }

  /// ptxas gives a thread as many registers as the largest block allows. A variant without a bound may come
  /// out too large for some launches, which then take the next; the general one is fit for all.
  void bound_block(Function &entry, ArrayRef<abi::fact> facts) const {
    SmallVector<std::string> sizes;
    for (unsigned axis = 0; axis < info_.dimensions; ++axis)
      sizes.push_back(utostr(known_local_size(facts, axis)));
    if (!is_contained(sizes, "0"))
      entry.addFnAttr("nvvm.reqntid", join(sizes, ","));
    else if (info_.kind == abi::kernel_kind::nd_range && facts.empty())
      entry.addFnAttr("nvvm.maxntid", utostr(abi::max_group_size));
  }

  std::optional<variant> make_variant(const recipe &plan) {
    kernel part = copy_of(code_, settings_);
    Function &entry = *part.entry;
    const bool general = plan.facts.empty();
    std::vector<abi::fact> facts = plan.facts;
    append_range(facts, block_facts(plan));

    if (has_fact(facts, abi::fact::kind::distinct_allocations))
      separate_allocations(entry, info_.slots);
    if (info_.kind == abi::kernel_kind::range)
      cut_range_into_groups(entry, info_.dimensions, /*narrow=*/!general);
    assume(part, facts);
    if (plan.items_per_thread > 1) {
      gpu_.run(*part.module, simplification);
      if (!coarsen(entry, plan.items_per_thread, known_local_stride(facts)))
        return std::nullopt;
      gpu_.run(*part.module, "always-inline,function(sroa)");
    }
    if (!general && settings_.enabled("unrolling"))
      unroll_strided_loops(entry);
    lower_launch(entry, info_, /*in_pieces=*/general);
    lower_collectives(entry, gpu_.architecture());
    lower_address_spaces(entry);
    bound_block(entry, facts);

    variant result;
    result.layout.runs_on = abi::target::ptx;
    result.layout.architecture = gpu_.architecture();
    result.layout.items_per_thread = plan.items_per_thread;
    result.layout.fixed_bytes = fixed_local_bytes_;
    result.layout.shares_groups = shares_groups_;
    result.facts = plan.facts;
    result.symbol = info_.symbol + "_" + plan.name.str();
    entry.setName(result.symbol);
    Linker::linkModules(*code_.module, std::move(part.module));
    return result;
  }

  void finish(Function &entry, variant &result) const {
    if (!result.facts.empty() && settings_.enabled("narrowing"))
      narrow_arithmetic(entry);
    if (!result.facts.empty() && settings_.enabled("dividers"))
      use_dividers(entry, *original_.module, result);
    expand_bulk_memory(entry);
    retarget_inline_ptx(entry);
    lower_atomics(entry);
  }

  const kernel &original_;
  kernel code_;
  const kernel_info &info_;
  const options &settings_;
  const target &gpu_;
  std::uint32_t fixed_local_bytes_ = 0;
  bool shares_groups_ = false;
};

/// The addresses of a kernel's `device_global` variables travel in `abi::gpu_arguments`.
std::optional<obstacle> too_many_globals(const kernel &code) {
  constexpr std::size_t most = abi::gpu_arguments::max_globals;
  if (code.info.globals.size() <= most)
    return std::nullopt;
  const User *use = code.module->getNamedGlobal(code.info.globals[most])->user_back();
  return obstacle{isa<Instruction>(use) ? cast<Instruction>(use) : &code.entry->front().front(),
                  "uses " + utostr(code.info.globals.size()) + " device_global variables where a GPU takes " +
                      utostr(most) + " (group them in a struct)"};
}

/// Without a named architecture, one image serves every GPU, unless newer ones have a better instruction.
std::vector<unsigned> architectures_for(const kernel &code, const options &settings) {
  std::vector<unsigned> wanted = settings.cuda_architectures;
  if (wanted.empty()) {
    wanted.push_back(abi::oldest_architecture);
    if (!calls_of(*code.entry, primitive::sub_group_reduce).empty())
      wanted.push_back(first_with_redux);
  }
  llvm::sort(wanted, std::greater<>());
  return wanted;
}

variant as_machine_code(const variant &text, const std::string &cubin, unsigned architecture) {
  variant assembled{text.layout, text.facts, text.symbol, cubin,
                    text.native ? CloneModule(*text.native) : nullptr};
  assembled.layout.runs_on = abi::target::cubin;
  assembled.layout.architecture = architecture;
  return assembled;
}

} // namespace

translation translate(const kernel &code, const options &settings, bool specialise) {
  std::optional<obstacle> found = find_obstacle(*code.entry);
  if (!found)
    found = too_many_globals(code);
  if (found) {
    diagnose(DS_Warning, code.info, *found->place, found->what + ", so it runs only on the CPU");
    return {{}, "it " + found->what};
  }
  if (const Instruction *place = find_long_double(*code.entry))
    diagnose(DS_Warning, code.info, *place, "computes in long double, which is double on a GPU");

  translation result;
  for (const unsigned architecture : architectures_for(code, settings)) {
    const target gpu(architecture);
    std::vector<variant> variants = image_builder(code, settings, gpu).build(specialise);
    if (result.variants.empty()) {
      keep_file(settings, code.info.symbol, ".ptx", variants.front().image);
      result.report = join(
          map_range(variants, [](const variant &each) { return StringRef(each.symbol).rsplit('_').second; }),
          ", ");
    }
    if (!settings.cuda_architectures.empty() && !settings.ptxas.empty()) {
      const std::string cubin = assemble(variants.front().image, architecture, settings.ptxas);
      for (const variant &each : variants)
        result.variants.push_back(as_machine_code(each, cubin, architecture));
    }
    std::move(variants.begin(), variants.end(), std::back_inserter(result.variants));
  }
  return result;
}

} // namespace falx::compiler::gpu
