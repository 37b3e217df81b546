// Which variants a kernel gets, and the order of the steps that make one.
//
// A kernel has a fast variant for x86-64-v3 and, if that uses vectors, one for v4. They assume what the
// launch site suggests. Where a launch may well differ from that, a narrower general variant for v3 serves
// it.
#include "cpu/translate.hpp"

#include "cpu/analysis/control_flow.hpp"
#include "cpu/analysis/obstacle.hpp"
#include "cpu/analysis/useful_facts.hpp"
#include "cpu/cost.hpp"
#include "cpu/emit/steps.hpp"
#include "cpu/lines.hpp"
#include "cpu/prepare/steps.hpp"
#include "cpu/prepare/vector_math.hpp"
#include "cpu/widen/widen.hpp"
#include "kernel/helpers.hpp"
#include "kernel/inline_ptx.hpp"
#include "kernel/lane_sets.hpp"
#include "kernel/primitive.hpp"
#include "kernel/stops.hpp"
#include "kernel/x86_extensions.hpp"
#include "support/pipeline.hpp"
#include "support/step.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

using enum abi::target;

constexpr unsigned narrowest = 8;
/// A range with shorter rows runs a scalar variant.
constexpr unsigned shortest_row = 4;
constexpr std::uint64_t most_arena_bytes = 1U << 30;
/// LLVM's code generator takes more than linear time, and there are up to four variants.
constexpr unsigned most_instructions = 30'000;

/// A normalised kernel, from which variants of any width can be made.
struct draft {
  kernel code;
  std::vector<abi::fact> facts;
  plan common;
  arena_layout arena;
  std::optional<cpu::obstacle> obstacle;
};

bool calls(Function &function, std::initializer_list<primitive> wanted) {
  return any_of(wanted, [&](primitive which) { return !calls_of(function, which).empty(); });
}

bool observes_sub_groups(Function &function) {
  using enum primitive;
  return calls(function,
               {lane, sub_group_id, sub_group_width, sub_group_barrier, shuffle, ballot, sub_group_reduce});
}

/// Code from CUDA makes an array `volatile` where it counts on the lanes of a warp to keep step.
bool counts_on_lock_step(const kernel &code) {
  return code.info.kind == abi::kernel_kind::nd_range &&
         any_of(instructions(*code.entry), [](Instruction &each) {
           return isa<StoreInst>(each) && each.isVolatile() &&
                  !isa<AllocaInst>(getUnderlyingObject(getLoadStorePointerOperand(&each)));
         });
}

bool cooperates(Function &function) {
  return observes_sub_groups(function) || calls(function, {primitive::barrier});
}

/// The steps up to the point where a kernel's shapes can be judged.
void bind(Function &kernel, const plan &chosen, arena_layout &arena) {
  const Module &module = *kernel.getParent();
  if (chosen.width > 1 || cooperates(kernel))
    step("private-arrays", module, [&] { place_private_arrays(kernel, chosen, arena); });
  step("bind-ids", module, [&] { bind_ids(kernel, chosen); });
  if (chosen.width > 1 && chosen.enabled("index-extension"))
    step("extend-indices", module, [&] { extend_indices(kernel, chosen); });
}

void vectorise(Function &kernel, const plan &chosen) {
  const Module &module = *kernel.getParent();
  if (chosen.enabled("single-lane"))
    step("single-lane", module, [&] { isolate_single_lanes(kernel, chosen); });
  if (!chosen.fallback && chosen.enabled("fast-paths"))
    step("fast-paths", module, [&] { add_fast_paths(kernel, chosen); });
  step("linearise", module, [&] { linearise(kernel, chosen); });
  step("widen", module, [&] { widen(kernel, chosen); });
}

class translator {
public:
  translator(const kernel &original, const options &settings)
      : source_(lines_.strip(original)), settings_(settings) {
    step("vector-math", *source_.module, [&] { link_vector_math(source_, settings); });
    for (Function *function : functions_of(*source_.entry)) {
      settle_place(*function, {});
      trap_at_inline_ptx(*function);
    }
    dissolve_lane_sets(*source_.entry);
    if (source_.info.kind != abi::kernel_kind::nd_range) // One thread runs the whole work-group.
      replace_calls(*source_.entry, primitive::barrier, [](CallBase &call) {
        return IRBuilder<>(&call).CreateFence(AtomicOrdering::SequentiallyConsistent,
                                              SyncScope::SingleThread);
      });
    step("simplify", *source_.module,
         [&] { run_passes(*source_.module, "function(instsimplify,simplifycfg,early-cse)"); });
    if (observes_sub_groups(*source_.entry) || counts_on_lock_step(source_)) {
      const unsigned required = source_.info.asks.required_sub_group_size;
      sub_group_size_ = required ? required : abi::default_sub_group_size;
    }
    cooperates_ = cooperates(*source_.entry) || helpers_cooperate(*source_.entry);
    helpers_wait_ = helpers_may_wait(*source_.entry);
    may_stop_ = !stop_messages(source_).empty();
  }

  translation run() {
    translation result = make_variants();
    if (helpers_ && !result.variants.empty()) {
      step("helpers", *helpers_, [&] { finish_helpers(*helpers_); });
      keep_module(settings_, source_.info.symbol, ".helpers.ll", *helpers_);
      lines_.restore(*helpers_);
      result.shared = std::move(helpers_);
    }
    return result;
  }

private:
  translation make_variants() {
    if (source_.module->getTargetTriple().getArch() != Triple::x86_64)
      return decline("there are vectors only for x86-64");
    if (find_x86_extension(*source_.entry, x86_level::v3))
      return decline("it uses instructions that x86-64-v3 may lack");
    if (sub_group_size_ > abi::default_sub_group_size || !isPowerOf2_32(std::max(sub_group_size_, 1U)))
      return decline("there are no sub-groups of " + Twine(sub_group_size_));
    if (const unsigned size = source_.entry->getInstructionCount();
        size > most_instructions && settings_.enabled("cost-model"))
      return decline("its " + Twine(size) + " instructions would take minutes to compile");
    const auto asks_for_memory = [](const Instruction &each) {
      return called_primitive(each) == primitive::points_into;
    };
    if (helpers_cooperate(*source_.entry) || find_instruction(helpers_of(*source_.entry), asks_for_memory))
      return decline("a function that recurses holds a collective, or asks where a pointer leads");
    helpers_ = detach_helpers(source_, "falx.cpu." + source_.info.symbol + ".");
    const abi::kernel_kind kind = source_.info.kind;
    if (kind == abi::kernel_kind::range || kind == abi::kernel_kind::nd_range)
      return across_items();
    if (control_flow(*source_.entry).loops.empty() || sub_group_size_ != 0)
      return decline("it has no loop to vectorise");
    const std::optional<draft> only = prepare({});
    if (!only || !add_variant(*only, only->common))
      return decline(why_not_);
    result_.report = "its own loops are vectorised, for x86-64-v3";
    return std::move(result_);
  }

  translation decline(const Twine &reason) const {
    return {{}, ((cooperates_ ? "portable code on fibers, as " : "portable code, as ") + reason).str()};
  }

  std::optional<draft> prepare(std::vector<abi::fact> facts) {
    draft result{source_.clone(/*with_locations=*/true), std::move(facts), {}, {}, {}};
    const kernel_info &info = result.code.info;
    Function &entry = *result.code.entry;
    result.common = {.settings = &settings_,
                     .kind = info.kind,
                     .dimensions = info.dimensions,
                     .width = std::max(sub_group_size_, 1U)};
    for (unsigned axis = 0; axis < abi::axes; ++axis)
      result.common.local[axis] = axis < info.dimensions && info.kind == abi::kernel_kind::nd_range
                                      ? known_local_size(result.facts, axis)
                                      : 1;
    step("assume", *result.code.module, [&] { assume(result.code, result.facts); });
    step("normalise", *result.code.module, [&] { normalise(entry, result.common); });
    result.obstacle =
        helpers_wait_ ? obstacle{"a function that it calls may wait for a lock", true} : find_obstacle(entry);
    // Only the portable entry lets an item wait for a later one of its work-group, or give up waiting for one
    // that has stopped.
    if (result.obstacle &&
        (sub_group_size_ != 0 ||
         (result.obstacle->waits && (info.kind == abi::kernel_kind::nd_range || may_stop_)))) {
      why_not_ = result.obstacle->reason;
      return std::nullopt;
    }
    if (!resolve_memory(entry, result.arena)) {
      why_not_ = "it needs to know more of its memory than the compiler does";
      return std::nullopt;
    }
    step("relax-atomics", *result.code.module, [&] { relax_atomics(entry, result.common); });
    return result;
  }

  /// The widest vector that keeps to one row of a work-group, where the rows are long enough for any.
  unsigned width_limit(const plan &common) const {
    unsigned limit = !settings_.enabled("width-16") ? 8 : !settings_.enabled("width-32") ? 16 : 32;
    if (common.kind != abi::kernel_kind::nd_range)
      return common.dimensions > 1 ? std::min(limit, 16U) : limit;
    const unsigned row = common.local[0];
    if (row == 0)
      return common.dimensions > 1 ? narrowest : limit;
    if (row % narrowest == 0)
      return MinAlign(limit, row);
    return row == common.group_size() ? std::clamp(llvm::bit_floor(row / 2), narrowest, std::min(limit, 16U))
                                      : narrowest;
  }

  static plan with_width(plan chosen, unsigned width) {
    chosen.width = width;
    const unsigned row = chosen.local[0];
    chosen.whole_rows = chosen.kind == abi::kernel_kind::nd_range &&
                        (row != 0 ? row % width == 0 : !chosen.fallback || width == 1);
    return chosen;
  }

  unsigned least_width() const { return sub_group_size_ ? sub_group_size_ : narrowest; }

  estimate judge(const draft &from) const {
    if (from.obstacle)
      return {};
    const plan trial = with_width(from.common, least_width());
    ValueToValueMapTy copies;
    Function *copy = CloneFunction(from.code.entry, copies);
    arena_layout unused;
    bind(*copy, trial, unused);
    const estimate cost = estimate_cost(*copy, trial);
    copy->eraseFromParent();
    return cost;
  }

  /// Why `from` is best left scalar, if it is.
  std::optional<std::string> why_scalar(const draft &from, const estimate &cost) const {
    if (from.obstacle)
      return from.obstacle->reason;
    if (sub_group_size_ != 0)
      return std::nullopt;
    if (!settings_.enabled("widening"))
      return "widening is disabled";
    if (from.common.group_size() == 1 && from.common.kind == abi::kernel_kind::nd_range)
      return "its work-groups have one item";
    if (!cost.vectors_pay() && settings_.enabled("cost-model"))
      return formatv("gathers and work lane by lane would take {0:F1} times as long",
                     cost.vector / cost.scalar)
          .str();
    return std::nullopt;
  }

  /// Runs `work`, which says whether it made what it was to make.
  bool try_to(const Twine &suffix, function_ref<bool()> work) {
    bool made = false;
    const task what{source_.info.name, (source_.info.symbol + suffix).str(), "slower code runs on the CPU"};
    if (!attempt(source_.module->getContext(), what, [&] { made = work(); })) {
      failed_ = true;
      why_not_ = "the vectoriser failed";
    }
    return made;
  }

  bool add_variant(const draft &from, const plan &chosen) {
    const std::string suffix = formatv(".{0}x{1}{2}", chosen.has_mask_registers() ? "v4" : "v3", chosen.width,
                                       chosen.fallback ? ".general" : "");
    return try_to(suffix, [&] { return make_variant(from, chosen, suffix); });
  }

  bool make_variant(const draft &from, const plan &chosen, const std::string &suffix) {
    kernel code = from.code.clone(/*with_locations=*/true);
    variant made;
    made.layout.runs_on = chosen.target;
    made.facts = from.facts;
    if (chosen.whole_rows && chosen.local[0] == 0 && chosen.width > 1)
      made.facts.push_back({abi::fact::kind::local_multiple_of, 0, chosen.width});
    made.symbol = "falx.cpu." + code.info.symbol + suffix;

    arena_layout arena = from.arena;
    bind(*code.entry, chosen, arena);
    if (chosen.width > 1 || sub_group_size_ != 0)
      vectorise(*code.entry, chosen);
    step("unlock-atomics", *code.module, [&] { unlock_atomics(*code.entry); });
    if (chosen.kind == abi::kernel_kind::nd_range)
      step("split", *code.module, [&] { split_at_barriers(*code.entry, chosen, arena); });
    if (arena.group_bytes + arena.vector_bytes > most_arena_bytes) {
      why_not_ = "its arrays are too large";
      return false;
    }
    Function *body = nullptr;
    step("entry", *code.module, [&] { body = &build_entry(*code.entry, chosen, arena, made); });
    step("optimise", *code.module, [&] { optimise(*body, chosen); });
    keep_module(settings_, code.info.symbol, suffix + ".ll", *code.module);
    lines_.restore(*code.module);
    made.native = std::move(code.module);
    result_.variants.push_back(std::move(made));
    return true;
  }

  /// Adds the variants for launches that are as expected, and gives the report on them.
  std::optional<std::string> add_fast_variants(const draft &fast) {
    const estimate cost = judge(fast);
    if (const auto reason = why_scalar(fast, cost)) {
      scalar_ = true;
      return add_variant(fast, with_width(fast.common, 1)) ? std::optional("scalar, as " + *reason)
                                                           : std::nullopt;
    }
    if (fast.common.kind == abi::kernel_kind::range && fast.common.dimensions > 1 &&
        settings_.enabled("general-variants") && add_variant(fast, with_width(fast.common, 1)))
      result_.variants.back().facts.push_back({abi::fact::kind::extent_below, 0, shortest_row});
    std::array<unsigned, 2> widths = {};
    for (const abi::target target : {x86_64_v4, x86_64_v3}) {
      const unsigned limit =
          std::max(width_limit(fast.common), target == x86_64_v4 && fast.common.local[0] == 0 ? 16U : 0U);
      plan chosen = with_width(fast.common, sub_group_size_ ? sub_group_size_ : cost.width(target, limit));
      chosen.target = target;
      widths[target == x86_64_v4] = chosen.width;
      if ((target == x86_64_v3 || settings_.enabled("avx-512")) && !add_variant(fast, chosen))
        return std::nullopt;
    }
    if (sub_group_size_ != 0)
      return formatv("vectorised, {0} lanes as in its sub-groups", sub_group_size_).str();
    if (!settings_.enabled("avx-512"))
      return formatv("vectorised, {0} lanes with AVX2", widths[0]).str();
    return formatv("vectorised, {0} lanes with AVX2 and {1} with AVX-512", widths[0], widths[1]).str();
  }

  bool add_general_variant(const std::vector<abi::fact> &usual) {
    std::optional<draft> general = prepare(cooperates_ ? std::vector<abi::fact>() : usual);
    if (!general)
      return false;
    general->common.fallback = true;
    scalar_ = why_scalar(*general, judge(*general)).has_value();
    return add_variant(*general, with_width(general->common, scalar_ ? 1 : least_width()));
  }

  /// Adds the fast variants, and writes the report.
  bool specialise(const std::vector<abi::fact> &usual) {
    std::vector<abi::fact> facts = useful_facts(source_);
    append_range(facts, usual);
    const std::optional<draft> fast = prepare(facts);
    const std::optional<std::string> report = fast ? add_fast_variants(*fast) : std::nullopt;
    if (!report)
      return false;
    result_.report = *report;
    if (const unsigned size = fast->common.group_size(); size > 1)
      result_.report += formatv(", for work-groups of {0}", size);
    return true;
  }

  bool are_firm(ArrayRef<abi::fact> assumed) const {
    return source_.info.guesses_are_firm && settings_.enabled("variant-pruning") &&
           none_of(assumed,
                   [](const abi::fact &each) { return each.what == abi::fact::kind::local_multiple_of; });
  }

  translation across_items() {
    const std::vector<abi::fact> usual = no_offset(source_);
    const auto generalise = [&] { return try_to(".general", [&] { return add_general_variant(usual); }); };
    if (settings_.enabled("fast-variants") && try_to(".fast", [&] { return specialise(usual); })) {
      // Without barriers, the portable entry is scalar code already, and good enough for a rare offset.
      const std::vector<abi::fact> &assumed = result_.variants.back().facts;
      const bool covered = cooperates_ ? assumed.empty() : scalar_ || assumed.size() == usual.size();
      if (!covered && !are_firm(assumed) && settings_.enabled("general-variants"))
        generalise();
      return std::move(result_);
    }
    // What made the fast variants decline the kernel holds for the general one too, unless it was a failure.
    if ((settings_.enabled("fast-variants") && !failed_) || !generalise())
      return decline(why_not_);
    result_.report = scalar_ ? "scalar" : "vectorised for any launch";
    return std::move(result_);
  }

  source_lines lines_;
  kernel source_;
  const options &settings_;
  unsigned sub_group_size_ = 0; ///< Zero unless the kernel can observe it.
  bool cooperates_ = false;     ///< Whether the portable entry needs fibers.
  bool helpers_wait_ = false;
  bool may_stop_ = false;
  std::unique_ptr<Module> helpers_;
  bool scalar_ = false;
  bool failed_ = false;
  std::string why_not_;
  translation result_;
};

} // namespace

translation translate(const kernel &code, const options &settings) {
  translation result{{}, "portable code, as the vectoriser failed"};
  attempt(code.module->getContext(),
          {code.info.name, code.info.symbol + ".cpu", "portable code runs on the CPU"},
          [&] { result = translator(code, settings).run(); });
  return result;
}

} // namespace falx::compiler::cpu
