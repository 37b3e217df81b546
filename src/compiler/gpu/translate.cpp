// The order of the GPU back end's steps. All variants of a kernel are entries of one module.
#include "gpu/translate.hpp"

#include "gpu/chain.hpp"
#include "gpu/lower/steps.hpp"
#include "gpu/reshape/expectations.hpp"
#include "gpu/tune/steps.hpp"
#include "gpu/variant.hpp"
#include "kernel/helpers.hpp"
#include "kernel/inline_ptx.hpp"
#include "kernel/primitive.hpp"
#include "support/diagnostic.hpp"
#include "support/step.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

constexpr StringLiteral tidying = "function(early-cse<memssa>,instsimplify,loop-mssa(licm),adce),globaldce";

kernel copy_of(const kernel &code, const options &settings) {
  kernel copy = code.clone(settings.lineinfo);
  if (settings.lineinfo)
    keep_only_user_lines(*copy.module);
  return copy;
}

/// A function that recurses saves its registers at each call, and the loop that unrolling leaves over nests
/// its branches more deeply than a GPU has registers for.
void keep_recursive_loops_rolled(Module &helpers) {
  for (Function *function : recursive_functions(helpers)) {
    const DominatorTree dominators(*function);
    const LoopInfo loops(dominators);
    for (Loop *loop : loops.getLoopsInPreorder())
      if (hasUnrollTransformation(loop) == TM_Unspecified)
        addStringMetadataToLoop(loop, "llvm.loop.unroll.runtime.disable");
  }
}

/// Builds the variants of one kernel for one architecture.
class image_builder {
public:
  image_builder(const kernel &code, const options &settings, const target &gpu)
      : original_(code), code_(copy_of(code, settings)), info_(code.info), settings_(settings), gpu_(gpu) {}

  std::vector<variant> build(bool specialise) {
    prepare();
    if (specialise && gpu_.offers.has_dynamic_stack && settings_.enabled("recursion-loops"))
      step("recursion", *code_.module, [&] { turn_recursion_into_loops(*code_.module, gpu_); });
    helpers_ = detach_helpers(code_, "falx.");
    return finish(draft_variants(specialise), info_);
  }

  /// The kernel as a stage of a chain: a draft for each recipe, or fewer if it does not suit them.
  std::vector<draft> draft_stage(ArrayRef<recipe> recipes) {
    prepare();
    std::vector<draft> drafts;
    for (const recipe &plan : recipes)
      if (std::optional<draft> made = try_recipe(plan);
          made && made->result.facts.size() == plan.facts.size())
        drafts.push_back(std::move(*made));
    return drafts;
  }

  /// Puts the drafts into one image of the kernel that `info` describes, which may be a chain.
  std::vector<variant> finish(std::vector<draft> drafts, const kernel_info &info) {
    Module &module = *code_.module;
    code_.entry->eraseFromParent();

    step("optimise", module, [&] {
      for (draft &each : drafts)
        Linker::linkModules(module, std::move(each.code.module));
      if (helpers_)
        attach(std::move(helpers_));
      gpu_.link_libraries(module);
      gpu_.run(module, "default<O3>");
      hide_null_pointers(module, gpu_.offers);
      gpu_.run(module, "function(infer-address-spaces,infer-alignment)");
    });
    step("finish", module, [&] {
      freeze_expectations(module);
      lower_stops(module, gpu_.offers);
      for (Function &function : module)
        if (function.hasFnAttribute(helper_attribute)) {
          expand_bulk_memory(function);
          gpu_.lower_late(function);
        }
      for (draft &each : drafts)
        finish_variant(*module.getFunction(each.result.symbol), each, gpu_, settings_);
      gpu_.run(module, tidying);
      hide_null_pointers(module, gpu_.offers);
      for (Function &function : module)
        if (function.hasFnAttribute(helper_attribute))
          drop_writes_to_constants(function);
      for (draft &each : drafts) {
        Function &entry = *module.getFunction(each.result.symbol);
        drop_writes_to_constants(entry, entry.getArg(0));
        gpu_.seal(entry, each.result);
      }
      if (settings_.lineinfo)
        keep_only_user_lines(module);
    });
    keep_module(settings_, info.symbol, ".gpu.ll", module);
    const auto results = map_to_vector(drafts, [](draft &each) { return &each.result; });
    step("emit", module, [&] { gpu_.emit(module, info, results); });

    std::vector<variant> variants;
    for (draft &each : drafts) {
      each.result.layout.shares_groups = shares_groups_;
      variants.push_back(std::move(each.result));
    }
    return variants;
  }

private:
  /// The steps that all variants share.
  void prepare() {
    Module &module = *code_.module;
    const bool replaces_exchanges = gpu_.offers.has_real_sums && settings_.enabled("exchange-loops");
    step("retarget", module, [&] {
      gpu_.retarget(module);
      add_arguments(code_);
      for (Function *function : functions_of(*code_.entry)) {
        settle_place(*function, {primitive::on_gpu, gpu_.offers.vendor_query}, gpu_.offers.architecture);
        lower_heap_calls(*function);
      }
      derive_lanes(*code_.entry, info_.kind == abi::kernel_kind::nd_range ? info_.dimensions : 0,
                   gpu_.offers.lanes);
      if (replaces_exchanges) // The scalarizer would take a pair of halves apart.
        replace_exchange_loops(*code_.entry);
      gpu_.run(module, "function(sccp,simplifycfg,scalarizer)");
      gpu_.lower_library_calls(code_);
    });
    Function &entry = *code_.entry;
    step("hierarchy", module, [&] {
      shares_groups_ = settings_.enabled("group-sharing") &&
                       !find_instruction(functions_of(entry), is_inline_ptx) &&
                       share_groups(entry, info_.slots);
      for (Function *function : functions_of(entry))
        keep_items_on_one_thread(*function);
    });
    step("simplify", module, [&] {
      mark_read_only_loads(entry);
      for (Function *helper : helpers_of(entry)) {
        replace_calls(*helper, primitive::read_only, [](CallBase &call) { return call.getArgOperand(0); });
        gpu_.lower_primitives(*helper);
      }
      pass_device_globals(module, info_.globals);
      gpu_.run(module, ("globaldce," + simplification).str());
    });
    if (replaces_exchanges) // Only now are the operands of most sums outside their loops.
      step("exchanges", module, [&] {
        if (replace_exchange_loops(entry))
          gpu_.run(module, simplification);
      });
    step("settle-arithmetic", module, [&] { for_each(module, settle_arithmetic); });
  }

  /// The variants were made with declarations of the helpers, so that they share one copy.
  void attach(std::unique_ptr<Module> helpers) {
    const std::vector<std::string> names = external_definitions(*helpers);
    keep_recursive_loops_rolled(*helpers);
    if (settings_.lineinfo)
      keep_only_user_lines(*helpers);
    Linker::linkModules(*code_.module, std::move(helpers));
    for (const std::string &name : names)
      code_.module->getNamedValue(name)->setLinkage(GlobalValue::InternalLinkage);
    provide_frames(*code_.module);
  }

  std::vector<draft> draft_variants(bool specialise) const {
    std::vector<draft> drafts;
    unsigned coarse = 0;
    const unsigned helper_instructions = helpers_ ? helpers_->getInstructionCount() : 0;
    for (const recipe &plan :
         specialise ? plan_variants(*code_.entry, helper_instructions, info_, gpu_.offers.lanes, settings_)
                    : std::vector<recipe>{{"general", {}}}) {
      if (!plan.spreads.empty() && coarse == most_coarse_variants)
        continue;
      if (gpu_.offers.variants == variant_set::portable && (plan.regroups || plan.bets_on != abi::bet::none))
        continue;
      if (std::optional<draft> made = try_recipe(plan)) {
        coarse += plan.spreads.empty() ? 0 : 1;
        drafts.push_back(std::move(*made));
      }
    }
    return drafts;
  }

  std::optional<draft> try_recipe(const recipe &plan) const {
    std::optional<draft> made;
    const auto make = [&] {
      made = draft_variant(copy_of(code_, settings_), plan, *original_.module, gpu_, settings_);
    };
    if (plan.facts.empty()) // Nothing can stand in for the general variant.
      make();
    else
      attempt(code_.module->getContext(),
              {info_.name, info_.symbol + "." + plan.name.str(),
               "it lacks its " + plan.name.str() + " GPU variant"},
              make);
    return made;
  }

  const kernel &original_;
  kernel code_;
  const kernel_info &info_;
  const options &settings_;
  const target &gpu_;
  std::unique_ptr<Module> helpers_;
  bool shares_groups_ = false;
};

translation translate_for(const family &vendor, const kernel &code, const options &settings,
                          bool specialise) {
  if (const std::optional<obstacle> found = find_obstacle(code, vendor)) {
    if (vendor.is_optional())
      return {{}, "it " + found->what};
    if (found->is_error)
      diagnose(DS_Error, code.info.name, *found->place, found->what);
    else
      diagnose(DS_Warning, code.info.name, *found->place,
               found->what + ", so " + vendor.without_image().str());
    return {{}, "it " + found->what};
  }

  translation result{{}, "it asks for what none of these GPUs has"}; // Unless there is a target.
  for (const std::unique_ptr<target> &gpu : vendor.targets_for(code)) {
    const auto add_image = [&](bool with_fast_variants) {
      std::vector<variant> variants = image_builder(code, settings, *gpu).build(with_fast_variants);
      if (result.variants.empty()) {
        keep_file(settings, code.info.symbol, gpu->offers.extension, variants.front().image);
        result.report =
            join(map_range(variants,
                           [](const variant &each) { return StringRef(each.symbol).rsplit('_').second; }),
                 ", ");
      }
      std::ranges::move(gpu->assemble(variants), std::back_inserter(result.variants));
      std::ranges::move(variants, std::back_inserter(result.variants));
    };
    const task fast{code.info.name, code.info.symbol + ".gpu", "a GPU runs its general variant"};
    if (!specialise || gpu->offers.variants == variant_set::general ||
        !attempt(code.module->getContext(), fast, [&] { add_image(true); }))
      add_image(false);
  }
  return result;
}

/// Empty if a stage does not suit the chain's recipes.
std::vector<variant> build_chain(const chain &planned, const options &settings, const target &gpu) {
  const std::vector<recipe> recipes = chain_recipes(planned.info);
  std::vector<std::vector<draft>> by_recipe(recipes.size());
  std::optional<image_builder> builder;
  for (const kernel *stage : planned.stages) {
    std::vector<draft> drafts = builder.emplace(*stage, settings, gpu).draft_stage(recipes);
    if (drafts.size() != recipes.size())
      return {};
    for (auto [all, made] : zip(by_recipe, drafts))
      all.push_back(std::move(made));
  }
  std::vector<draft> joined;
  for (auto [stages, plan] : zip(by_recipe, recipes))
    joined.push_back(
        join_stages(std::move(stages), planned.info, plan, *planned.stages.front()->module, gpu));
  return builder->finish(std::move(joined), planned.info);
}

void translate_chain(chain &planned, const family &vendor, const options &settings) {
  if (any_of(planned.stages, [&](const kernel *stage) { return find_obstacle(*stage, vendor).has_value(); }))
    return;
  for (const std::unique_ptr<target> &gpu : vendor.targets_for(*planned.stages.front())) {
    std::vector<variant> variants = build_chain(planned, settings, *gpu);
    if (variants.empty())
      continue;
    keep_file(settings, planned.info.symbol, gpu->offers.extension, variants.front().image);
    std::ranges::move(gpu->assemble(variants), std::back_inserter(planned.variants));
    std::ranges::move(variants, std::back_inserter(planned.variants));
  }
}

} // namespace

std::vector<chain> translate_chains(ArrayRef<const kernel *> kernels, const options &settings) {
  std::vector<chain> chains = plan_chains(kernels);
  for (chain &planned : chains)
    for (const families::entry &listed : families::entries())
      if (const std::unique_ptr<family> vendor = listed.instantiate();
          vendor->is_wanted() && vendor->has_chains())
        attempt(
            kernels.front()->module->getContext(),
            {planned.stages.front()->info.name, planned.info.symbol, "a GPU does not fuse it with others"},
            [&] { translate_chain(planned, *vendor, settings); });
  std::erase_if(chains, [](const chain &each) { return each.variants.empty(); });
  return chains;
}

bool is_wanted() {
  return any_of(families::entries(), [](const auto &listed) { return listed.instantiate()->is_wanted(); });
}

std::vector<family_translation> translate(const kernel &code, const options &settings, bool specialise) {
  std::vector<family_translation> results;
  for (const families::entry &listed : families::entries())
    if (const std::unique_ptr<family> vendor = listed.instantiate(); vendor->is_wanted()) {
      translation made{{}, "the compiler failed on it, with a warning"};
      attempt(code.module->getContext(),
              {code.info.name, code.info.symbol + ".gpu", vendor->without_image().str()},
              [&] { made = translate_for(*vendor, code, settings, specialise); });
      results.push_back({std::move(made), listed.getName()});
    }
  return results;
}

} // namespace falx::compiler::gpu
