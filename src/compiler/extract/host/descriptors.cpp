// A descriptor is a global that points to `falx_plugin_did_not_run`.
//
// A kernel's attributes reach the IR as calls of instances of `primitive::attribute` at the top of the
// user's call operator (see frontend/attributes.cpp), and each instance calls `primitive::ask` once for each
// argument. They are read before any inlining, because those of a function that the kernel merely calls do
// not count. Those that `primitive::needs` carries count for all kernels that reach it.
#include "extract/host/descriptors.hpp"

#include "extract/host/names.hpp"
#include "kernel/device_code.hpp"

#include <falx/abi/operations.hpp>

#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

SmallVector<const CallBase *> direct_calls(const Function &function) {
  SmallVector<const CallBase *> calls;
  for (const Instruction &instruction : instructions(function))
    if (const auto *call = dyn_cast<CallBase>(&instruction); call && call->getCalledFunction())
      calls.push_back(call);
  return calls;
}

bool calls_kernel(const Function *function) {
  return any_of(direct_calls(*function), [](const CallBase *call) {
    return primitive_name(*call->getCalledFunction()) == "call_kernel";
  });
}

/// The functions that `primitive::call_kernel` calls: the user's call operator, and conversions. A kernel
/// with properties has a wrapper, which calls it once more.
SmallVector<const Function *> user_functions(const Function &item) {
  SetVector<const Function *> reached;
  reached.insert(&item);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    SmallVector<const Function *> callees;
    for (const CallBase *call : direct_calls(*reached[next]))
      callees.push_back(call->getCalledFunction());
    if (primitive_name(*reached[next]) == "call_kernel") {
      const auto *wrapper = find_if(callees, calls_kernel);
      return wrapper == callees.end() ? callees : user_functions(**wrapper);
    }
    reached.insert_range(callees);
  }
  return {};
}

attribute_words words_of_carrier(const Function &carrier) {
  attribute_words words(1);
  for (const CallBase *call : direct_calls(carrier))
    if (primitive_name(*call->getCalledFunction()) == "ask") {
      words.front() = cast<ConstantInt>(call->getArgOperand(0))->getZExtValue();
      words.push_back(cast<ConstantInt>(call->getArgOperand(1))->getZExtValue());
    }
  return words;
}

void apply(ArrayRef<std::uint32_t> words, abi::attributes &asks) {
  const ArrayRef<std::uint32_t> values = words.drop_front();
  if (values.empty())
    return;
  const auto set_axes = [&](std::uint32_t (&sizes)[abi::axes]) {
    for (unsigned axis = 0; axis < abi::axes; ++axis)
      sizes[axis] = axis < values.size() ? values[values.size() - 1 - axis] : 1;
  };
  switch (static_cast<abi::attribute>(words.front())) {
  case abi::attribute::required_local:
    return set_axes(asks.required_local);
  case abi::attribute::hinted_local:
    return set_axes(asks.hinted_local);
  case abi::attribute::required_sub_group_size:
    asks.required_sub_group_size = values.front();
    return;
  case abi::attribute::required_aspects:
    for (const std::uint32_t aspect : values)
      asks.required_aspects.insert(static_cast<::sycl::aspect>(aspect));
    return;
  case abi::attribute::root_barrier:
    asks.has_root_barrier = values.front();
    return;
  }
}

abi::attributes read_attributes(const Function &item, const annotations &annotated) {
  abi::attributes asks = {};
  for (const Function *function : user_functions(item)) {
    for (const attribute_words &words : annotated.attributes.lookup(function))
      apply(words, asks);
    for (const CallBase *call : direct_calls(*function))
      if (primitive_name(*call->getCalledFunction()) == "attribute")
        apply(words_of_carrier(*call->getCalledFunction()), asks);
  }
  return asks;
}

/// The item entry of the text that an NVIDIA GPU runs.
const Function *cuda_entry_of(const Function &item) {
  const Attribute other = item.getFnAttribute(cuda_entry_attribute);
  return other.isValid() ? item.getParent()->getFunction(other.getValueAsString()) : &item;
}

/// Walks up the calls, so that a program which needs nothing pays nothing.
void apply_needs(const Module &host, DenseMap<const Function *, abi::attributes> &of_entry) {
  for (const Function &need : host) {
    if (primitive_name(need) != "needs")
      continue;
    SetVector<const Function *> callers;
    callers.insert(&need);
    for (std::size_t next = 0; next < callers.size(); ++next)
      for (const User *user : callers[next]->users())
        if (const auto *call = dyn_cast<CallBase>(user);
            call && cuda_entry_of(*call->getFunction()) != callers[next])
          callers.insert(call->getFunction());
    for (const CallBase *call : direct_calls(need))
      for (auto &[entry, asks] : of_entry)
        if (primitive_name(*call->getCalledFunction()) == "attribute" && callers.contains(entry))
          apply(words_of_carrier(*call->getCalledFunction()), asks);
  }
}

/// Libraries ask for a size of sub-group only from the devices that have it, so each text keeps its own.
void read_all_attributes(const Module &host, const annotations &annotated,
                         MutableArrayRef<host_kernel> kernels) {
  DenseMap<const Function *, abi::attributes> of_entry;
  for (const host_kernel &kernel : kernels)
    for (const Function *entry : std::array<const Function *, 2>{kernel.item, cuda_entry_of(*kernel.item)})
      if (!of_entry.contains(entry))
        of_entry[entry] = read_attributes(*entry, annotated);
  apply_needs(host, of_entry);
  for (host_kernel &kernel : kernels) {
    const abi::attributes &on_cuda = of_entry.at(cuda_entry_of(*kernel.item));
    abi::attributes &asks = kernel.info.asks = of_entry.at(kernel.item);
    asks.cuda_sub_group_size = on_cuda.required_sub_group_size;
    asks.has_root_barrier |= on_cuda.has_root_barrier;
  }
}

/// The function in which the kernel's lambda is written.
std::string enclosing_function(const Function &item) {
  for (const Function *function : user_functions(item))
    if (std::string name = function_around(function->getName()); !name.empty())
      return name;
  return {};
}

/// The file and line of the user's call operator.
std::string source_of(const Function &item) {
  for (const Function *function : user_functions(item))
    if (const DISubprogram *described = function->getSubprogram();
        described && described->getName().starts_with("operator()"))
      return (described->getFilename() + ":" + Twine(described->getLine())).str();
  return {};
}

class descriptor_fields {
public:
  explicit descriptor_fields(GlobalVariable &descriptor)
      : descriptor_(descriptor), fields_(descriptor.getInitializer()) {}

  Constant *field(std::size_t offset) const { return fields_->getAggregateElement(index_of(offset)); }
  std::uint32_t number(std::size_t offset) const { return cast<ConstantInt>(field(offset))->getZExtValue(); }

  void set(std::size_t offset, Constant *value) {
    SmallVector<Constant *> values;
    for (Value *each : fields_->operands())
      values.push_back(cast<Constant>(each));
    values[index_of(offset)] = value;
    fields_ = ConstantStruct::get(cast<StructType>(fields_->getType()), values);
    descriptor_.setInitializer(fields_);
  }

  void set(std::size_t offset, StringRef text) {
    if (!text.empty())
      set(offset, IRBuilder<>(descriptor_.getContext())
                      .CreateGlobalString(text, "falx.text", 0, descriptor_.getParent()));
  }

private:
  unsigned index_of(std::size_t offset) const {
    return descriptor_.getDataLayout()
        .getStructLayout(cast<StructType>(fields_->getType()))
        ->getElementContainingOffset(offset);
  }

  GlobalVariable &descriptor_;
  Constant *fields_;
};

host_kernel claim(GlobalVariable &descriptor) {
  using abi::kernel_descriptor;
  descriptor_fields fields(descriptor);
  auto *item = cast<Function>(fields.field(offsetof(kernel_descriptor, item)));
  StringRef spelling;
  getConstantStringInfo(fields.field(offsetof(kernel_descriptor, spelling)), spelling);

  kernel_info info;
  info.name = kernel_name(spelling);
  const std::string function = enclosing_function(*item);
  info.symbol = kernel_symbol(info.name, function);
  info.kind = static_cast<abi::kernel_kind>(fields.number(offsetof(kernel_descriptor, kind)));
  info.dimensions = fields.number(offsetof(kernel_descriptor, dimensions));
  info.closure_size = fields.number(offsetof(kernel_descriptor, closure_size));
  info.closure_alignment = fields.number(offsetof(kernel_descriptor, closure_alignment));
  info.is_cooperative = fields.number(offsetof(kernel_descriptor, is_cooperative)) != 0;

  auto *placeholder = new GlobalVariable(*descriptor.getParent(), Type::getInt8Ty(descriptor.getContext()),
                                         true, GlobalValue::ExternalLinkage, nullptr, "falx.placeholder");
  fields.set(offsetof(kernel_descriptor, item), Constant::getNullValue(item->getType()));
  fields.set(offsetof(kernel_descriptor, compiled), placeholder);
  if (StringRef(info.name).starts_with("(lambda at "))
    fields.set(offsetof(kernel_descriptor, function), function);
  fields.set(offsetof(kernel_descriptor, source), source_of(*item));
  auto *portable_entry = cast<Function>(fields.field(offsetof(kernel_descriptor, portable)));
  return {std::move(info), &descriptor, item, portable_entry, placeholder};
}

/// In CUDA it is the launch that asks for a barrier across the grid, long after the kernel was compiled.
void let_cuda_kernel_cooperate(host_kernel &kernel) {
  descriptor_fields fields(*kernel.descriptor);
  StringRef spelling;
  getConstantStringInfo(fields.field(offsetof(abi::kernel_descriptor, spelling)), spelling);
  StringRef prefix = cuda_kernel_prefix;
  prefix.consume_front("falx::"); // A migrated project has its own copy of the namespace.
  if (!kernel.info.asks.has_root_barrier || !spelling.contains(prefix))
    return;
  constexpr std::size_t flag = offsetof(abi::kernel_descriptor, is_cooperative);
  kernel.info.is_cooperative = true;
  fields.set(flag, ConstantInt::get(fields.field(flag)->getType(), 1));
}

} // namespace

std::vector<host_kernel> claim_kernels(Module &host, const annotations &annotated) {
  std::vector<host_kernel> kernels;
  const GlobalVariable *mark = host.getNamedGlobal("falx_plugin_did_not_run");
  if (!mark)
    return kernels;
  StringMap<unsigned> uses_of_symbol;
  for (GlobalVariable &global : host.globals()) {
    if (!global.hasInitializer() || !is_contained(global.getInitializer()->operands(), mark))
      continue;
    kernel_info &info = kernels.emplace_back(claim(global)).info;
    if (const unsigned uses = ++uses_of_symbol[info.symbol]; uses > 1)
      info.symbol += "__" + std::to_string(uses);
  }
  read_all_attributes(host, annotated, kernels);
  for_each(kernels, let_cuda_kernel_cooperate);
  return kernels;
}

} // namespace falx::compiler::extract
