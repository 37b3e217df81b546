#include "targets/nvptx/target.hpp"

#include "support/pipeline.hpp"
#include "support/scoped_option.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace falx::compiler::gpu {
namespace {

/// A driver refuses PTX newer than itself, so each architecture gets the oldest version that will do.
struct generation {
  unsigned architecture;
  unsigned ptx_version;
};
constexpr generation generations[] = {{70, 78}, {75, 78}, {80, 78},  {86, 78},
                                      {89, 78}, {90, 78}, {100, 86}, {120, 87}};

bool has_private_arrays(const Module &module) {
  return any_of(module, [](const Function &function) {
    return !function.getName().starts_with("__") && any_of(instructions(function), IsaPred<AllocaInst>);
  });
}

SmallString<128> temporary_file(StringRef extension) {
  SmallString<128> path;
  if (const std::error_code error = sys::fs::createTemporaryFile("falx", extension, path))
    reportFatalUsageError("cannot make a temporary file for ptxas: " + Twine(error.message()));
  return path;
}

std::string contents_of(const Twine &path) {
  const auto buffer = MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : std::string();
}

} // namespace

target::target(unsigned wanted) {
  generation chosen = generations[0];
  for (const generation &known : generations)
    if (known.architecture <= wanted)
      chosen = known;
  architecture_ = chosen.architecture;

  const Triple triple("nvptx64-nvidia-cuda");
  std::string problem;
  const Target *backend = TargetRegistry::lookupTarget(triple, problem);
  if (!backend)
    reportFatalUsageError("this clang cannot make GPU code; use --falx-targets=cpu: " + Twine(problem));
  const scoped_option short_shared_pointers("nvptx-short-ptr", "true");
  machine_.reset(backend->createTargetMachine(triple, "sm_" + std::to_string(architecture_),
                                              "+ptx" + std::to_string(chosen.ptx_version), TargetOptions(),
                                              std::nullopt, std::nullopt, CodeGenOptLevel::Aggressive));
}

target::~target() = default;

void target::retarget(Module &module) const {
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout());
}

void target::run(Module &module, StringRef pipeline) const {
  // A private array lives in registers only if every loop over it is unrolled.
  const scoped_option full("unroll-threshold", has_private_arrays(module) ? "4000" : "800");
  const scoped_option partial("unroll-partial-threshold", "240");
  const scoped_option counted_by_simulation("unroll-max-upperbound", "12");
  const scoped_option early_loads = keep_loads_in_place();
  run_passes(module, pipeline, machine_.get());
}

std::string target::emit(Module &module) const {
  SmallString<0> text;
  raw_svector_ostream stream(text);
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(machine_->getTargetTriple()));
  machine_->addPassesToEmitFile(passes, stream, nullptr, CodeGenFileType::AssemblyFile);
  passes.run(module);
  return std::string(text);
}

std::string assemble(StringRef ptx, unsigned architecture, StringRef ptxas) {
  const SmallString<128> source = temporary_file("ptx"), output = temporary_file("cubin"),
                         log = temporary_file("log");
  const FileRemover remove_source(source), remove_output(output), remove_log(log);
  std::error_code error;
  raw_fd_ostream(source, error) << ptx;

  const std::string flag = "-arch=sm_" + std::to_string(architecture);
  std::string problem;
  SmallVector<StringRef> command{ptxas, flag, source, "-o", output};
  if (ptx.contains("\t.loc\t"))
    command.push_back("-lineinfo");
  if (sys::ExecuteAndWait(ptxas, command, std::nullopt, {std::nullopt, log, log}, 0, 0, &problem) != 0)
    reportFatalUsageError(ptxas + " failed; --falx-keep=DIR saves its input: " + problem + contents_of(log));
  return contents_of(output);
}

} // namespace falx::compiler::gpu
