#include "plugin/embed.hpp"

#include "kernel/helpers.hpp"
#include "kernel/item_cost.hpp"
#include "kernel/stops.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Constants.h>

using namespace llvm;

namespace falx::compiler {
namespace {

constexpr StringLiteral stand_in_prefix = "falx.host.";

} // namespace

/// The bytes of `value`, with constants at the offsets of its pointers. The plugin runs on the kind of
/// machine that it compiles for, so its own layout of the struct is the program's.
template <class T> Constant *embedder::record(const T &value, ArrayRef<pointer_field> pointers) {
  static_assert(std::has_unique_object_representations_v<T>, "padding would make two builds differ");
  const StringRef bytes(reinterpret_cast<const char *>(&value), sizeof value);
  SmallVector<Constant *> pieces;
  std::size_t done = 0;
  const auto copy_up_to = [&](std::size_t end) {
    pieces.push_back(
        ConstantDataArray::getString(host_.getContext(), bytes.slice(done, end), /*AddNull=*/false));
  };
  SmallVector<pointer_field> in_order(pointers);
  llvm::sort(in_order, less_first());
  for (const auto &[offset, pointer] : in_order) {
    copy_up_to(offset);
    pieces.push_back(pointer ? pointer
                             : ConstantPointerNull::get(PointerType::getUnqual(host_.getContext())));
    done = offset + sizeof(void *);
  }
  copy_up_to(sizeof value);
  return ConstantStruct::getAnon(pieces, /*Packed=*/true);
}

GlobalVariable *embedder::define(Constant *contents) {
  GlobalVariable *&global = defined_[contents];
  if (!global) {
    global = new GlobalVariable(host_, contents->getType(), true, GlobalValue::PrivateLinkage, contents,
                                "falx.data");
    global->setAlignment(Align(8));
    global->setComdat(comdat_);
  }
  return global;
}

Constant *embedder::table(ArrayRef<Constant *> records) {
  return records.empty() ? nullptr : define(ConstantStruct::getAnon(records, /*Packed=*/true));
}

Constant *embedder::text(StringRef bytes) {
  return bytes.empty() ? nullptr : define(ConstantDataArray::getString(host_.getContext(), bytes));
}

void embedder::link(std::unique_ptr<Module> code) {
  // The linker would not resolve a name to an internal variable of the host.
  SmallVector<std::string> globals;
  for (GlobalVariable &variable : code->globals())
    if (variable.hasAttribute(device_global_attribute) && host_.getNamedGlobal(variable.getName()))
      variable.setName(stand_in_prefix + globals.emplace_back(variable.getName()));

  if (!linker_)
    linker_.emplace(host_);
  if (linker_->linkInModule(std::move(code)))
    reportFatalInternalError("cannot link the code of a kernel into its program");

  for (const std::string &global : globals)
    if (GlobalVariable *stand_in = host_.getNamedGlobal(stand_in_prefix.str() + global)) {
      stand_in->replaceAllUsesWith(host_.getNamedGlobal(global));
      stand_in->eraseFromParent();
    }
}

Function *embedder::link(variant &code) {
  if (!code.native)
    return nullptr;
  const std::string name = "falx.entry";
  code.native->getFunction(code.symbol)->setName(name);
  link(std::move(code.native));
  Function *entry = host_.getFunction(name);
  entry->setLinkage(GlobalValue::InternalLinkage);
  entry->setName(code.symbol + ".falx");
  entry->setComdat(comdat_);
  return entry;
}

Constant *embedder::variant_record(variant &code) {
  const bool on_gpu = !code.image.empty();
  Function *native = link(code);
  abi::variant layout = code.layout;
  layout.fact_count = code.facts.size();
  layout.code_size = code.image.size();
  const auto facts = map_to_vector(code.facts, [&](const abi::fact &known) { return record(known); });
  return record(layout, {{offsetof(abi::variant, facts), table(facts)},
                         {offsetof(abi::variant, code), on_gpu ? text(code.image) : native},
                         {offsetof(abi::variant, symbol), text(code.symbol)},
                         {offsetof(abi::variant, inspect), on_gpu ? native : nullptr}});
}

Constant *embedder::reach_record(const slot_reach &reach) {
  const auto terms = map_to_vector(reach.terms, [&](const abi::offset_term &term) { return record(term); });
  return record(reach.layout, {{offsetof(abi::reach, terms), table(terms)}});
}

void embedder::embed_chain(const kernel_info &info, std::vector<variant> variants,
                           ArrayRef<const kernel *> stages) {
  using abi::kernel_descriptor;
  GlobalVariable *compiled = embed({info, nullptr}, std::move(variants), nullptr, {}, {}, nullptr);
  kernel_descriptor layout;
  std::memset(&layout, 0, sizeof layout); // Its padding too, or two builds would differ.
  layout.version = abi::version;
  layout.kind = info.kind;
  layout.dimensions = info.dimensions;
  layout.closure_size = info.closure_size;
  layout.closure_alignment = info.closure_alignment;
  std::array<char, sizeof layout> bytes;
  std::memcpy(bytes.data(), &layout, sizeof layout);
  Constant *descriptor = define(record(bytes, {{offsetof(kernel_descriptor, spelling), text(info.name)},
                                               {offsetof(kernel_descriptor, compiled), compiled}}));
  for (const auto &[number, stage] : enumerate(stages))
    places_in_chains_[stage] = {descriptor, number};
}

GlobalVariable *embedder::embed(const kernel &source, std::vector<variant> variants,
                                std::unique_ptr<Module> shared, StringRef why_no_gpu, StringRef cpu_report,
                                Comdat *comdat) {
  const kernel_info &info = source.info;
  comdat_ = comdat;
  defined_.clear();
  const auto globals = map_to_vector(info.globals, [&](const std::string &name) {
    GlobalVariable *variable = host_.getNamedGlobal(name);
    const ArrayRef<std::uint32_t> inner =
        name == info.globals.front() ? ArrayRef(info.inner_pointers) : ArrayRef<std::uint32_t>();
    const abi::global_variable layout{
        nullptr, host_.getDataLayout().getTypeAllocSize(variable->getValueType()), nullptr, inner.size()};
    return record(layout,
                  {{offsetof(abi::global_variable, host_address), variable},
                   {offsetof(abi::global_variable, inner_pointers),
                    table(map_to_vector(inner, [&](std::uint32_t offset) { return record(offset); }))}});
  });
  std::vector<std::string> messages = source.module ? stop_messages(source) : std::vector<std::string>();
  if (source.module && source.module->getFunction("__assert_fail") &&
      any_of(variants, [](const variant &each) {
        return is_contained({abi::target::spirv, abi::target::amdgpu}, each.layout.runs_on);
      }))
    messages.emplace_back(failed_assertion);
  if (source.module && source.module->getFunction("llvm.trap") &&
      any_of(variants, [](const variant &each) { return each.layout.runs_on == abi::target::spirv; }))
    messages.emplace_back(reached_trap);
  const auto stops = map_to_vector(messages, [&](StringRef message) {
    return record(abi::stop{key_of(message), nullptr}, {{offsetof(abi::stop, message), text(message)}});
  });
  const auto slots = map_to_vector(info.slots, [&](const abi::slot &slot) { return record(slot); });
  const std::vector<std::string> shared_names =
      shared ? external_definitions(*shared) : std::vector<std::string>();
  if (shared)
    link(std::move(shared));
  const auto records = map_to_vector(variants, [&](variant &code) { return variant_record(code); });
  for (const std::string &name : shared_names) {
    auto *helper = cast<GlobalObject>(host_.getNamedValue(name));
    helper->setLinkage(GlobalValue::InternalLinkage);
    helper->setComdat(comdat_);
  }

  const kernel_reach reach = source.module ? find_reach(source) : kernel_reach();
  const auto reaches = map_to_vector(reach.slots, [&](const slot_reach &each) { return reach_record(each); });
  const auto [chain, number_in_chain] = places_in_chains_.lookup(&source);

  using abi::compiled_kernel;
  compiled_kernel compiled = {};
  compiled.version = abi::version;
  compiled.asks = info.asks;
  compiled.slot_count = slots.size();
  compiled.variant_count = records.size();
  compiled.global_count = globals.size();
  compiled.has_effects = reach.has_effects;
  compiled.reach_count = reaches.size();
  compiled.number_in_chain = number_in_chain;
  compiled.stop_count = stops.size();
  if (source.module) {
    if (!recursive_functions(*source.module).empty())
      compiled.helper_bytes = helper_bytes_of(*source.entry);
    compiled.private_bytes = private_bytes_of(*source.entry);
    compiled.has_loops = has_loops(*source.entry);
  }
  return define(record(compiled, {{offsetof(compiled_kernel, globals), table(globals)},
                                  {offsetof(compiled_kernel, slots), table(slots)},
                                  {offsetof(compiled_kernel, variants), table(records)},
                                  {offsetof(compiled_kernel, why_no_gpu), text(why_no_gpu)},
                                  {offsetof(compiled_kernel, stops), table(stops)},
                                  {offsetof(compiled_kernel, cpu_report), text(cpu_report)},
                                  {offsetof(compiled_kernel, reaches), table(reaches)},
                                  {offsetof(compiled_kernel, chain), chain}}));
}

} // namespace falx::compiler
