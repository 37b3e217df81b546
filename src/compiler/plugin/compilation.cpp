// The order of the plugin's steps. The back ends list their own in gpu/translate.cpp and cpu/translate.cpp.
#include "plugin/compilation.hpp"

#include "check/check.hpp"
#include "cpu/translate.hpp"
#include "extract/adapt/device_module.hpp"
#include "extract/adapt/instrumentation.hpp"
#include "extract/cuda/steps.hpp"
#include "extract/host/descriptors.hpp"
#include "extract/host/launch_sites.hpp"
#include "extract/host/lock_step.hpp"
#include "extract/host/portable_code.hpp"
#include "extract/host/retyping.hpp"
#include "extract/host/symbol_keys.hpp"
#include "extract/host/tangles.hpp"
#include "extract/isolate/calls.hpp"
#include "extract/isolate/external.hpp"
#include "extract/isolate/flatten.hpp"
#include "extract/isolate/host_addresses.hpp"
#include "extract/isolate/legality.hpp"
#include "gpu/translate.hpp"
#include "graft/graft.hpp"
#include "kernel/inline_ptx.hpp"
#include "plugin/embed.hpp"
#include "support/step.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace falx::compiler {
namespace {

/// Gives the kernel its table of addresses, and keeps the host's optimiser from deciding that a variable
/// which only kernels touch is constant or unused.
void connect_to_host(Module &host, kernel &code) {
  extract::tabulate_host_addresses(code, host);
  for (const std::string &name : code.info.globals)
    appendToCompilerUsed(host,
                         host.getOrInsertGlobal(name, code.module->getNamedGlobal(name)->getValueType()));
}

constexpr StringLiteral left_portable = "only unchecked portable code runs, and only on the CPU";

task task_for(const kernel_info &info, StringRef suffix, StringRef instead) {
  return {info.name, info.symbol + suffix.str(), instead.str()};
}

task task_for(const Module &host, StringRef suffix, StringRef instead) {
  return {{}, (sys::path::stem(host.getSourceFileName()) + suffix).str(), instead.str()};
}

/// The parts of `work` that have a fallback are attempts of their own. The rest changes the host's module,
/// which a failure leaves unfit to be compiled.
void change_host(Module &host, function_ref<void()> work) {
  if (!attempt(host.getContext(), task_for(host, ".host", {}), work))
    reportFatalUsageError(
        "Falx cannot go on; --falx-flow=library builds the file for the CPU without its plugin");
}

} // namespace

void compilation::extract_kernels(Module &host) {
  watcher_ = extract::find_watcher(host);
  vectorising_ = settings_.cpu && optimising_ && settings_.enabled("vectorisation") && watcher_.empty();
  change_host(host, [&] {
    const bool grafted = graft::add_device_code(host);
    if (settings_.link.empty())
      extract_from_source(host);
    else
      extract_from_program(host);
    if (grafted)
      graft::remove_unused_code(host);
    extract::finish_migrated_host(host);
    for_each(host, trap_at_inline_ptx);
    if (settings_.check)
      check::instrument_host_calls(host);
  });
}

void compilation::extract_from_source(Module &host) {
  const extract::annotations annotated = extract::take_annotations(host);
  extract::lower_cuda(host, annotated, settings_);
  extract::define_symbol_keys(host);
  const std::vector<extract::host_kernel> found = extract::claim_kernels(host, annotated);

  SmallVector<Function *> exported;
  for (Function *function : annotated.external)
    if (!function->isDeclaration() && !function->hasLocalLinkage())
      exported.push_back(function);
  if (exported.empty() && found.empty())
    return;

  SmallVector<Function *> portable = exported, items = exported;
  for (const extract::host_kernel &kernel : found) {
    portable.push_back(kernel.portable_entry);
    items.push_back(kernel.item);
  }
  extract::respect_placement_new(items, annotated);
  extract::track_tangles(host, items, annotated);

  std::unique_ptr<Module> device;
  StringSet<> reached, recursive;
  const bool copied = attempt(host.getContext(), task_for(host, ".device", left_portable), [&] {
    device = inlined_device_code(exported, found, annotated, reached, recursive);
  });
  const auto on_device = [&](const Function *original) { return device->getFunction(original->getName()); };
  if (copied && !exported.empty())
    extract::export_functions(host, map_to_vector(exported, on_device));
  for (const extract::host_kernel &source : found) {
    pending_kernel pending{{source.info, nullptr}, {}, source.descriptor->getName().str()};
    pending.failed = !copied;
    if (Function *item = copied ? on_device(source.item) : nullptr)
      isolate(*item, source, pending);
    pending.compiled_name = source.placeholder->getName();
    kernels_.push_back(std::move(pending));
  }

  const function_set on_fibers = reached_from(portable);
  extract::adapt_portable_code(on_fibers, annotated.external.getArrayRef());
  if (settings_.enabled("lock-step"))
    extract::keep_lanes_in_step(on_fibers);
  extract::stop_portable_code(host, reached, recursive);
  if (watches_launches())
    extract::pin_launch_sites(host);
}

bool compilation::watches_launches() const {
  return is_translating() && optimising_ && settings_.enabled("launch-constants");
}

bool compilation::is_idle(const pending_kernel &pending, const Module &host) const {
  const GlobalVariable *descriptor = host.getNamedGlobal(pending.descriptor_name);
  return watches_launches() && settings_.enabled("variant-pruning") && descriptor &&
         extract::is_never_launched(*descriptor);
}

bool compilation::is_translating() const {
  return settings_.check || vectorising_ || gpu::is_wanted() || !settings_.keep.empty();
}

std::unique_ptr<Module> compilation::inlined_device_code(ArrayRef<Function *> exported,
                                                         ArrayRef<extract::host_kernel> kernels,
                                                         const extract::annotations &annotated,
                                                         StringSet<> &reached, StringSet<> &recursive) const {
  SmallVector<Function *> roots(exported);
  for (const extract::host_kernel &kernel : kernels)
    roots.push_back(kernel.item);
  extract::call_targets targets(*roots.front()->getParent());
  std::unique_ptr<Module> device = extract::copy_device_code(roots, annotated, targets, settings_);
  for (const Function &function : *device)
    reached.insert(function.getName());
  if (!is_translating()) {
    // Inlining is then only for the sake of diagnostics, so the kernels that cannot have any are dropped.
    const DenseSet<const Function *> suspects = extract::find_suspects(*device);
    for (const extract::host_kernel &kernel : kernels)
      if (Function *item = device->getFunction(kernel.item->getName()); item && !suspects.contains(item))
        item->eraseFromParent();
  }
  StringSet<> root_names;
  for (const Function *root : roots)
    root_names.insert(root->getName());
  recursive = extract::settle_calls(*device, root_names, &targets);
  return device;
}

void compilation::isolate(Function &item, const extract::host_kernel &source, pending_kernel &pending) {
  Module &host = *source.descriptor->getParent();
  kernel code;
  pending.failed = !attempt(host.getContext(), task_for(source.info, ".extract", left_portable),
                            [&] { code = extract::isolate(item, source.info); });
  if (pending.failed || !extract::check_legality(code, /*linked=*/false))
    return;
  if (extract::is_open(code)) {
    source.placeholder->setName(extract::export_open_kernel(host, item, source.info));
    pending.state = linkage::open;
  } else {
    connect_to_host(host, code);
    pending.code = std::move(code);
  }
}

void compilation::extract_from_program(Module &host) {
  std::vector<extract::finished_kernel> finished;
  attempt(host.getContext(), {{}, "linked", left_portable.str()},
          [&] { finished = extract::finish_open_kernels(settings_.link, host.getContext()); });
  for (auto &[code, name] : finished)
    if (extract::check_legality(code, /*linked=*/true)) {
      connect_to_host(host, code);
      kernels_.push_back({std::move(code), name, {}, linkage::finished});
    }
}

void compilation::translate_kernels(Module &host) {
  change_host(host, [&] {
    if (settings_.check)
      check::instrument_host_accesses(host);
    std::erase_if(kernels_, [&](const pending_kernel &pending) {
      return pending.state != linkage::finished && !host.getNamedGlobal(pending.compiled_name);
    });
    embedder output(host);
    if (optimising_ && gpu::is_wanted() && settings_.enabled("fusion") && settings_.enabled("coarsening"))
      embed_chains(host, output);
    for (pending_kernel &pending : kernels_)
      translate(pending, host, output);
    kernels_.clear();
    extract::remove_launch_sites(host);
  });
}

void compilation::embed_chains(const Module &host, embedder &output) const {
  SmallVector<const kernel *> translated;
  for (const pending_kernel &pending : kernels_)
    if (pending.code.module && !is_idle(pending, host))
      translated.push_back(&pending.code);
  for (gpu::chain &each : gpu::translate_chains(translated, settings_))
    output.embed_chain(each.info, std::move(each.variants), each.stages);
}

void compilation::translate(pending_kernel &pending, Module &host, embedder &output) const {
  kernel &code = pending.code;
  GlobalVariable *descriptor = host.getNamedGlobal(pending.descriptor_name);
  translation on_cpu{
      {}, watcher_.empty() ? "portable code" : "portable code, as " + watcher_.str() + " watches it"};
  std::vector<gpu::family_translation> on_gpus;
  std::string why_no_gpu = "it was compiled without a GPU among --falx-targets";
  if (pending.state == linkage::open)
    why_no_gpu = "it calls a SYCL_EXTERNAL function of another object, and falx++ did not do the linking";
  if (code.module) {
    LLVMContext &context = host.getContext();
    attempt(context, task_for(code.info, ".launches", "it is not tuned to its launches"),
            [&] { extract::guess_facts(code, descriptor); });
    const bool idle = is_idle(pending, host);
    keep_module(settings_, code.info.symbol, ".ll", *code.module);
    if (settings_.check)
      attempt(context, task_for(code.info, ".check", "it is not checked"),
              [&] { on_cpu = check::translate(code); });
    else if (vectorising_ && idle)
      on_cpu.report = "portable code, as nothing launches it";
    else if (vectorising_)
      on_cpu = cpu::translate(code, settings_);
    on_gpus = gpu::translate(code, settings_, optimising_ && !idle);
  }
  if (pending.failed)
    why_no_gpu = "the compiler failed on it, with a warning";
  std::string report = "cpu: " + on_cpu.report;
  std::vector<variant> variants = std::move(on_cpu.variants);
  if (!on_gpus.empty())
    why_no_gpu.clear();
  for (gpu::family_translation &on_gpu : on_gpus) {
    report += "; " + on_gpu.name.str() + ": " + on_gpu.report;
    if (on_gpu.variants.empty() && why_no_gpu.empty())
      why_no_gpu = on_gpu.report;
    std::ranges::move(on_gpu.variants, std::back_inserter(variants));
  }
  if (settings_.report && pending.state != linkage::open)
    errs() << "falx: " << code.info.name << ": " << report << '\n';

  const bool closed = pending.state == linkage::closed;
  GlobalVariable *compiled =
      output.embed(code, std::move(variants), std::move(on_cpu.shared), why_no_gpu, on_cpu.report,
                   closed && descriptor ? descriptor->getComdat() : nullptr);
  if (GlobalVariable *placeholder = host.getNamedGlobal(pending.compiled_name)) {
    placeholder->replaceAllUsesWith(compiled);
    placeholder->eraseFromParent();
  }
  if (!closed) {
    compiled->setName(pending.compiled_name);
    compiled->setLinkage(pending.state == linkage::open ? GlobalValue::WeakAnyLinkage
                                                        : GlobalValue::ExternalLinkage);
    compiled->setVisibility(GlobalValue::HiddenVisibility);
  }
}

} // namespace falx::compiler
