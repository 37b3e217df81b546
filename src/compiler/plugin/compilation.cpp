// The order of the plugin's steps. The back ends list their own in gpu/translate.cpp and cpu/translate.cpp.
#include "plugin/compilation.hpp"

#include "check/check.hpp"
#include "cpu/translate.hpp"
#include "extract/descriptors.hpp"
#include "extract/device_module.hpp"
#include "extract/external.hpp"
#include "extract/flatten.hpp"
#include "extract/launch_sites.hpp"
#include "extract/legality.hpp"
#include "extract/symbol_keys.hpp"
#include "gpu/translate.hpp"
#include "kernel/inline_ptx.hpp"
#include "plugin/embed.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace falx::compiler {
namespace {

/// Only the portable entry is instrumented, so a sanitized program runs that.
bool is_sanitized(const Function &function) {
  return function.hasFnAttribute(Attribute::SanitizeAddress) ||
         function.hasFnAttribute(Attribute::SanitizeThread) ||
         function.hasFnAttribute(Attribute::SanitizeMemory);
}

/// Keeps the host's optimiser from deciding that a variable which only kernels write is constant or unused.
void keep_device_globals(Module &host, const kernel &code) {
  for (const std::string &name : code.info.globals)
    appendToCompilerUsed(host,
                         host.getOrInsertGlobal(name, code.module->getNamedGlobal(name)->getValueType()));
}

} // namespace

void compilation::extract_kernels(Module &host) {
  vectorising_ =
      settings_.cpu && optimising_ && settings_.enabled("vectorisation") && none_of(host, is_sanitized);
  if (settings_.link.empty())
    extract_from_source(host);
  else
    extract_from_program(host);
  for_each(host, trap_at_inline_ptx);
  if (settings_.check)
    check::instrument_host_calls(host);
}

void compilation::extract_from_source(Module &host) {
  const extract::annotations annotated = extract::take_annotations(host);
  extract::define_symbol_keys(host);
  const std::vector<extract::host_kernel> found = extract::claim_kernels(host, annotated);

  SmallVector<Function *> exported;
  for (Function *function : annotated.external)
    if (!function->isDeclaration() && !function->hasLocalLinkage())
      exported.push_back(function);
  SmallVector<Function *> roots = exported;
  for (const extract::host_kernel &kernel : found)
    roots.push_back(kernel.item);
  if (roots.empty())
    return;

  const std::unique_ptr<Module> device = extract::copy_device_code(roots, annotated, settings_);
  const auto on_device = [&](const Function *original) { return device->getFunction(original->getName()); };
  const bool translating = settings_.check || vectorising_ || gpu::is_wanted() || !settings_.keep.empty();
  if (!translating) {
    // Inlining is then only for the sake of diagnostics, so the kernels that cannot have any are dropped.
    const DenseSet<const Function *> suspects = extract::find_suspects(*device);
    for (const extract::host_kernel &kernel : found)
      if (Function *item = on_device(kernel.item); item && !suspects.contains(item))
        item->eraseFromParent();
  }
  extract::inline_everything(*device);

  if (!exported.empty())
    extract::export_functions(host, map_to_vector(exported, on_device));
  for (const extract::host_kernel &source : found) {
    pending_kernel pending{{source.info, nullptr}, {}, source.descriptor->getName().str()};
    if (Function *item = on_device(source.item)) {
      kernel code = extract::isolate(*item, source.info);
      const bool legal = extract::check_legality(code, /*linked=*/false);
      if (legal && extract::is_open(code)) {
        source.placeholder->setName(extract::export_open_kernel(host, *item, source.info));
        pending.state = linkage::open;
      } else if (legal) {
        keep_device_globals(host, code);
        pending.code = std::move(code);
      }
    }
    pending.compiled_name = source.placeholder->getName();
    kernels_.push_back(std::move(pending));
  }
  if (translating && optimising_ && settings_.enabled("launch-constants"))
    extract::pin_launch_sites(host);
}

void compilation::extract_from_program(Module &host) {
  for (auto &[code, name] : extract::finish_open_kernels(settings_.link, host.getContext()))
    if (extract::check_legality(code, /*linked=*/true)) {
      keep_device_globals(host, code);
      kernels_.push_back({std::move(code), name, {}, linkage::finished});
    }
}

void compilation::translate_kernels(Module &host) {
  if (settings_.check)
    check::instrument_host_accesses(host);
  embedder output(host);
  for (pending_kernel &pending : kernels_)
    if (pending.state == linkage::finished || host.getNamedGlobal(pending.compiled_name))
      translate(pending, host, output);
  kernels_.clear();
  extract::remove_launch_sites(host);
}

void compilation::translate(pending_kernel &pending, Module &host, embedder &output) const {
  kernel &code = pending.code;
  GlobalVariable *descriptor = host.getNamedGlobal(pending.descriptor_name);
  translation on_cpu{{}, "portable code"};
  std::vector<gpu::family_translation> on_gpus;
  std::string why_no_gpu = "it was compiled without a GPU among --falx-targets";
  if (pending.state == linkage::open)
    why_no_gpu = "it calls a SYCL_EXTERNAL function of another object, and falx++ did not do the linking";
  if (code.module) {
    code.info.likely_facts = extract::guess_facts(code, descriptor);
    keep_module(settings_, code.info.symbol, ".ll", *code.module);
    if (settings_.check)
      on_cpu = check::translate(code);
    else if (vectorising_)
      on_cpu = cpu::translate(code, settings_);
    on_gpus = gpu::translate(code, settings_, optimising_);
  }
  std::string report = "cpu: " + on_cpu.report;
  std::vector<variant> variants = std::move(on_cpu.variants);
  for (gpu::family_translation &on_gpu : on_gpus) {
    report += "; " + on_gpu.name.str() + ": " + on_gpu.report;
    why_no_gpu = on_gpu.variants.empty() ? on_gpu.report : "";
    std::ranges::move(on_gpu.variants, std::back_inserter(variants));
  }
  if (settings_.report && pending.state != linkage::open)
    errs() << "falx: " << code.info.name << ": " << report << '\n';

  const bool closed = pending.state == linkage::closed;
  GlobalVariable *compiled = output.embed(code.info, std::move(variants), why_no_gpu,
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
