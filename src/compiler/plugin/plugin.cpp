// The entry point: hooks Falx into clang's pass pipeline, and names its steps for `opt`.
#include "extract/host/long_double.hpp"
#include "plugin/compilation.hpp"
#include "support/masked_loads.hpp"
#include "support/stack_probes.hpp"
#include "support/test_pass.hpp"

#include <llvm-c/Core.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/Vectorize/LoopVectorize.h>

using namespace llvm;

namespace falx::compiler {
namespace {

struct falx_pass : PassInfoMixin<falx_pass> {
  explicit falx_pass(std::function<void(Module &)> action) : step(std::move(action)) {}

  PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) const {
    step(module);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  std::function<void(Module &)> step;
};

struct long_double_pass : PassInfoMixin<long_double_pass> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    return extract::fold_long_double_calls(function, analyses.getResult<TargetLibraryAnalysis>(function))
               ? PreservedAnalyses::allInSet<CFGAnalyses>()
               : PreservedAnalyses::all();
  }
};

/// The host's pipeline has no extension point between its loop vectoriser and the next instcombine.
void pin_masked_loads_of_host(PassBuilder &builder) {
  if (PassInstrumentationCallbacks *watchers = builder.getPassInstrumentationCallbacks())
    watchers->registerAfterPassCallback([](StringRef pass, const Any &code, const PreservedAnalyses &kept) {
      if (pass == LoopVectorizePass::name() && !kept.areAllPreserved())
        pin_masked_loads(*const_cast<Function *>(any_cast<const Function *>(code)));
    });
}

void add_to_clang(PassBuilder &builder) {
  pin_masked_loads_of_host(builder);
  const auto work = std::make_shared<std::optional<compilation>>();
  builder.registerPipelineStartEPCallback([work](ModulePassManager &passes, OptimizationLevel level) {
    passes.addPass(falx_pass([work, level](Module &host) {
      // For a .cu file, clang also runs its own pass for the GPU. SYCL kernels come from the host's.
      if (!host.getTargetTriple().isNVPTX())
        work->emplace(options::from_command_line(), level != OptimizationLevel::O0).extract_kernels(host);
    }));
  });
  // The arguments become constants only as the host's optimiser inlines.
  builder.registerPeepholeEPCallback([](FunctionPassManager &passes, OptimizationLevel /*level*/) {
    if (options::from_command_line().enabled("long-double-folding"))
      passes.addPass(long_double_pass());
  });
  builder.registerOptimizerLastEPCallback(
      [work](ModulePassManager &passes, OptimizationLevel, ThinOrFullLTOPhase) {
        passes.addPass(falx_pass([work](Module &host) {
          if (*work)
            (*work)->translate_kernels(host);
          pin_probing_prologues(host);
        }));
      });
}

bool add_test_pass(StringRef text, ModulePassManager &passes,
                   ArrayRef<PassBuilder::PipelineElement> /*inner*/) {
  if (!text.consume_front("falx-"))
    return false;
  const auto [name, rest] = text.split('<');
  const test_pass::step step = test_pass::all().lookup(name);
  if (step)
    passes.addPass(
        falx_pass([step, parameter = rest.rtrim('>').str()](Module &module) { step(module, parameter); }));
  return step != nullptr;
}

} // namespace
} // namespace falx::compiler

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  unsigned major = 0;
  LLVMGetVersion(&major, nullptr, nullptr);
  if (major != LLVM_VERSION_MAJOR)
    report_fatal_error("the Falx plugin needs clang " + Twine(LLVM_VERSION_MAJOR) + ", not " + Twine(major),
                       false);
  return {LLVM_PLUGIN_API_VERSION, "Falx", LLVM_VERSION_STRING, [](PassBuilder &builder) {
            falx::compiler::add_to_clang(builder);
            builder.registerPipelineParsingCallback(falx::compiler::add_test_pass);
          }};
}
