// The order of the GPU back end's steps. All variants of a kernel are entries of one module.
#include "gpu/translate.hpp"

#include "gpu/coarsen/coarsen.hpp"
#include "gpu/lower/steps.hpp"
#include "gpu/plan.hpp"
#include "gpu/tune/steps.hpp"
#include "kernel/inline_ptx.hpp"
#include "kernel/primitive.hpp"
#include "support/diagnostic.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>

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
    gpu_.link_libraries(module);
    gpu_.run(module, optimisation);
    for (variant &each : variants)
      finish(*module.getFunction(each.symbol), each);
    gpu_.run(module, tidying);
    for (variant &each : variants)
      gpu_.seal(*module.getFunction(each.symbol), each);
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
    settle_place(entry, {primitive::on_gpu, gpu_.offers.vendor_query});
    derive_lanes(entry, info_.kind == abi::kernel_kind::nd_range ? info_.dimensions : 0, gpu_.offers.lanes);
    demote_long_double(entry);
    gpu_.run(*code_.module, "function(sccp,simplifycfg,scalarizer)");
    gpu_.lower_library_calls(code_);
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
    lower_ids(entry, gpu_.offers, /*in_pieces=*/general);
    gpu_.lower_primitives(entry);
    lower_address_spaces(entry, gpu_.offers);
    gpu_.make_launchable(entry, info_, facts);

    variant result;
    result.layout.runs_on = gpu_.offers.format;
    result.layout.architecture = gpu_.offers.architecture;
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
    gpu_.lower_late(entry);
  }

  const kernel &original_;
  kernel code_;
  const kernel_info &info_;
  const options &settings_;
  const target &gpu_;
  std::uint32_t fixed_local_bytes_ = 0;
  bool shares_groups_ = false;
};

translation translate_for(const family &vendor, const kernel &code, const options &settings,
                          bool specialise) {
  if (const std::optional<obstacle> found = find_obstacle(code, vendor)) {
    diagnose(DS_Warning, code.info.name, *found->place, found->what + ", so it runs only on the CPU");
    return {{}, "it " + found->what};
  }
  if (const Instruction *place = find_long_double(*code.entry))
    diagnose(DS_Warning, code.info.name, *place, "computes in long double, which is double on a GPU");

  translation result;
  for (const std::unique_ptr<target> &gpu : vendor.targets_for(code)) {
    std::vector<variant> variants = image_builder(code, settings, *gpu).build(specialise);
    if (result.variants.empty()) {
      keep_file(settings, code.info.symbol, gpu->offers.extension, variants.front().image);
      result.report = join(
          map_range(variants, [](const variant &each) { return StringRef(each.symbol).rsplit('_').second; }),
          ", ");
    }
    std::ranges::move(gpu->assemble(variants), std::back_inserter(result.variants));
    std::ranges::move(variants, std::back_inserter(result.variants));
  }
  return result;
}

} // namespace

bool is_wanted() {
  return any_of(families::entries(), [](const auto &listed) { return listed.instantiate()->is_wanted(); });
}

std::vector<family_translation> translate(const kernel &code, const options &settings, bool specialise) {
  std::vector<family_translation> results;
  for (const families::entry &listed : families::entries())
    if (const std::unique_ptr<family> vendor = listed.instantiate(); vendor->is_wanted())
      results.push_back({translate_for(*vendor, code, settings, specialise), listed.getName()});
  return results;
}

} // namespace falx::compiler::gpu
