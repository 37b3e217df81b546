#include "kernel/primitive.hpp"

#include <falx/abi/launch.hpp>

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace falx::compiler {
namespace {

enum class effect : std::uint8_t {
  none,     ///< A constant of the work-item.
  exchange, ///< Needs the other lanes, but touches no memory that the kernel can see.
  barrier,  ///< Needs the other items, and makes their writes visible.
};

struct signature {
  StringLiteral name;
  StringLiteral types; ///< The result, then the parameters: void, bool, int, long, pointer or overloaded.
  effect effects;
};

// In the order of the enumeration.
constexpr signature signatures[] = {
    {"on_gpu", "b", effect::none},
    {"on_cuda", "b", effect::none},
    {"on_hip", "b", effect::none},
    {"architecture_at_least", "bi", effect::none},
    {"item_id", "li", effect::none},
    {"item_count", "li", effect::none},
    {"local_id", "ii", effect::none},
    {"local_size", "ii", effect::none},
    {"group_id", "li", effect::none},
    {"group_count", "li", effect::none},
    {"lane", "i", effect::none},
    {"sub_group_id", "i", effect::none},
    {"sub_group_width", "i", effect::none},
    {"barrier", "v", effect::barrier},
    {"sub_group_barrier", "v", effect::barrier},
    {"shuffle", "oioi", effect::exchange},
    {"ballot", "ib", effect::exchange},
    {"upper_ballot", "ib", effect::exchange},
    {"sub_group_reduce", "iii", effect::exchange},
    {"barrier_among", "vi", effect::barrier},
    {"shuffle_among", "oioi", effect::exchange},
    {"ballot_among", "iib", effect::exchange},
    {"present_lanes", "i", effect::exchange},
    {"local_base", "p", effect::none},
    {"local_static", "plll", effect::none},
    {"points_into", "bip", effect::none},
    {"local_address", "ip", effect::none},
    {"read_only", "pp", effect::none},
    {"enter_items", "ip", effect::barrier},
    {"item_threads", "i", effect::none},
    {"leave_items", "v", effect::barrier},
    {"mark_element", "ppll", effect::none},
    {"mark_array", "ppl", effect::none},
    {"mark_uniform", "vil", effect::exchange},
};

const signature &signature_of(primitive which) { return signatures[static_cast<unsigned>(which)]; }

Type *type_for(char letter, LLVMContext &context, Type *overload) {
  switch (letter) {
  case 'v':
    return Type::getVoidTy(context);
  case 'b':
    return Type::getInt1Ty(context);
  case 'i':
    return Type::getInt32Ty(context);
  case 'l':
    return Type::getInt64Ty(context);
  case 'p':
    return PointerType::getUnqual(context);
  default:
    return overload;
  }
}

void add_attributes(Function &function, effect effects) {
  function.setDoesNotThrow();
  function.addFnAttr(Attribute::NoMerge); // Merging two calls would turn their constants into variables.
  function.setWillReturn();
  function.setDoesNotFreeMemory();
  if (effects == effect::none) {
    function.setDoesNotAccessMemory();
    function.setSpeculatable();
    function.setNoSync();
    return;
  }
  function.setConvergent();
  if (effects == effect::exchange)
    function.setOnlyAccessesInaccessibleMemory();
}

ConstantRange range_of(primitive which) {
  const auto from_to = [](unsigned first, unsigned last) {
    return ConstantRange(APInt(32, first), APInt(32, last));
  };
  if (which == primitive::local_size)
    return from_to(1, abi::max_group_size + 1);
  return from_to(0, which == primitive::lane ? abi::max_sub_group_size : abi::max_group_size);
}

} // namespace

std::optional<primitive> primitive_named(StringRef name) {
  for (const auto &[index, known] : enumerate(signatures))
    if (known.name == name)
      return static_cast<primitive>(index);
  return std::nullopt;
}

std::optional<primitive> primitive_of(const Function &function) {
  StringRef name = function.getName();
  if (!name.consume_front("falx."))
    return std::nullopt;
  return primitive_named(name.split('.').first);
}

std::optional<primitive> called_primitive(const Value &value) {
  const auto *call = dyn_cast<CallBase>(&value);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee ? primitive_of(*callee) : std::nullopt;
}

bool is_collective(primitive which) { return signature_of(which).effects != effect::none; }

Function *declare(Module &module, primitive which, Type *overload) {
  const signature &known = signature_of(which);
  std::string name = ("falx." + known.name).str();
  if (known.types.contains('o'))
    raw_string_ostream(name) << '.' << *overload;
  if (Function *existing = module.getFunction(name))
    return existing;

  SmallVector<Type *> types;
  for (const char letter : known.types)
    types.push_back(type_for(letter, module.getContext(), overload));
  auto *type = FunctionType::get(types.front(), ArrayRef(types).drop_front(), /*isVarArg=*/false);
  Function *function = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
  add_attributes(*function, known.effects);
  if (which == primitive::local_id || which == primitive::local_size || which == primitive::lane ||
      which == primitive::sub_group_id)
    function->addRangeRetAttr(range_of(which));
  if (which == primitive::local_base)
    function->addRetAttr(
        Attribute::getWithAlignment(module.getContext(), Align(abi::local_memory_alignment)));
  return function;
}

SmallVector<CallBase *> calls_of(Function &function, primitive which) {
  SmallVector<CallBase *> calls;
  for (Instruction &instruction : instructions(function))
    if (called_primitive(instruction) == which)
      calls.push_back(cast<CallBase>(&instruction));
  return calls;
}

void replace_calls(Function &function, primitive which, function_ref<Value *(CallBase &)> lower) {
  for (CallBase *call : calls_of(function, which)) {
    Value *replacement = lower(*call);
    if (!call->getType()->isVoidTy()) {
      if (!replacement)
        continue;
      call->replaceAllUsesWith(replacement);
    }
    call->eraseFromParent();
  }
}

void settle_place(Function &function, ArrayRef<primitive> true_here, unsigned architecture) {
  for (const primitive query : {primitive::on_gpu, primitive::on_cuda, primitive::on_hip})
    replace_calls(function, query, [&](CallBase &call) {
      return ConstantInt::getBool(call.getType(), is_contained(true_here, query));
    });
  replace_calls(function, primitive::architecture_at_least, [&](CallBase &call) {
    return ConstantInt::getBool(call.getType(), architecture >= constant_operand(call, 0));
  });
  if (!is_contained(true_here, primitive::on_hip))
    replace_calls(function, primitive::upper_ballot,
                  [](CallBase &call) { return ConstantInt::get(call.getType(), 0); });
  if (architecture == 0) // The optimiser may have moved it out of the code for a GPU.
    replace_calls(function, primitive::local_address,
                  [](CallBase &call) { return PoisonValue::get(call.getType()); });
}

std::uint64_t constant_operand(const CallBase &call, unsigned index) {
  return cast<ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

} // namespace falx::compiler
