// Names the steps for `opt -passes=`. A parameter lists, separated by semicolons, any of `width=N`, `v4`,
// `nd_range`, `local=N`, `dimensions=N` and `no-<optimisation>`. A step runs on the function called `kernel`.
#include "cpu/analysis/divergence.hpp"
#include "cpu/analysis/obstacle.hpp"
#include "cpu/cost.hpp"
#include "cpu/emit/steps.hpp"
#include "cpu/prepare/steps.hpp"
#include "cpu/translate.hpp"
#include "cpu/widen/widen.hpp"
#include "kernel/slots.hpp"
#include "support/test_pass.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

plan parse(StringRef parameter, options &settings) {
  plan chosen{.settings = &settings, .width = 8, .local = {0, 1, 1}};
  for (StringRef word : split(parameter, ';'))
    if (word.consume_front("width="))
      word.getAsInteger(10, chosen.width);
    else if (word.consume_front("local="))
      word.getAsInteger(10, chosen.local[0]);
    else if (word.consume_front("dimensions="))
      word.getAsInteger(10, chosen.dimensions);
    else if (word.consume_front("no-"))
      settings.disabled.push_back(word.str());
    else if (word == "v4")
      chosen.target = abi::target::x86_64_v4;
    else if (word == "nd_range")
      chosen.kind = abi::kernel_kind::nd_range;
  chosen.whole_rows = chosen.local[0] != 0 && chosen.local[0] % chosen.width == 0;
  return chosen;
}

template <void (*Step)(Function &, const plan &)> void run(Module &module, StringRef parameter) {
  options settings;
  Step(*module.getFunction("kernel"), parse(parameter, settings));
}

template <void (*Step)(Function &, const plan &, arena_layout &)>
void with_arena(Function &kernel, const plan &chosen) {
  arena_layout arena;
  Step(kernel, chosen, arena);
}

void print_shapes(Function &kernel, const plan &chosen) {
  canonicalise(kernel);
  const divergence shapes(kernel, chosen.width);
  for (const Instruction &value : instructions(kernel))
    if (const shape lanes = shapes.of(&value); value.hasName()) {
      outs() << value.getName() << ':' << (lanes.varying ? " varying" : lanes.uniform() ? " uniform" : "");
      for (const std::int64_t offset : lanes.offsets)
        outs() << ' ' << offset;
      outs() << '\n';
    }
}

void print_verdict(Function &kernel, const plan &chosen) {
  canonicalise(kernel);
  const estimate cost = estimate_cost(kernel, chosen);
  if (const auto found = find_obstacle(kernel))
    outs() << found->reason << '\n';
  else
    outs() << (cost.vectors_pay() ? "width " + utostr(cost.width(chosen.target, 32)) : "scalar") << '\n';
}

/// Runs the whole back end on a kernel that `--falx-keep` wrote, and prints its variants.
void print_variants(Module &module, StringRef parameter) {
  options settings = options::from_command_line();
  const plan chosen = parse(parameter, settings);
  kernel code{{}, CloneModule(module)};
  code.entry = code.module->getFunction("falx_kernel");
  code.info.kind = chosen.kind;
  code.info.slots = find_slots(*code.entry);
  if (chosen.local[0] != 0)
    code.info.likely_facts.push_back({abi::fact::kind::local_equals, 0, chosen.local[0]});
  for (const variant &made : translate(code, settings).variants)
    outs() << *made.native;
}

template <void (*Step)(Function &)> void without_plan(Function &kernel, const plan & /*chosen*/) {
  Step(kernel);
}

const test_pass steps[] = {
    {"spmd-normalise", run<normalise>},
    {"spmd-verdict", run<print_verdict>},
    {"spmd-relax-atomics", run<relax_atomics>},
    {"spmd-private-arrays", run<with_arena<place_private_arrays>>},
    {"spmd-bind-ids", run<bind_ids>},
    {"spmd-shapes", run<print_shapes>},
    {"spmd-extend-indices", run<extend_indices>},
    {"spmd-single-lane", run<isolate_single_lanes>},
    {"spmd-fast-paths", run<add_fast_paths>},
    {"spmd-linearise", run<linearise>},
    {"spmd-widen", run<widen>},
    {"spmd-unlock-atomics", run<without_plan<unlock_atomics>>},
    {"spmd-split", run<with_arena<split_at_barriers>>},
    {"spmd-prefetch", run<without_plan<add_prefetches>>},
    {"spmd-translate", print_variants},
    {"spmd-masks", run<without_plan<widen_masks>>},
};

} // namespace
} // namespace falx::compiler::cpu
