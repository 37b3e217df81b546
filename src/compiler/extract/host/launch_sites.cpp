// A launch checks every fact before it relies on it, so a guess need not be sound. That lets this search see
// further than the optimiser does: it assumes that no call and no store through another pointer changes the
// memory that it is asked about, and it follows a function into its callers, and a result into the function
// that returns it. A guess is *firm* unless the search met a likely way for the value to be another.
#include "extract/host/launch_sites.hpp"

#include "extract/host/names.hpp"
#include "kernel/slots.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/GlobalStatus.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

constexpr StringLiteral site_name = "falx.launch_site";
constexpr unsigned closure_operand = 1, shape_operand = 2;

/// In steps, of which a search has a limited number. It also bounds the depth in a recursive program.
constexpr int cost_of_call = 200;
/// A shape is worth most, and a kernel has few of its fields and many slots.
constexpr int steps_for_shape = 400'000, steps_for_slot = 40'000;

struct place {
  Value *base = nullptr;
  std::int64_t offset = 0;
};

/// A wrong guess leaves the kernel only its general variant, so a variable counts only if this file never
/// writes it, and if it does not start as zero, which means that another file sets it.
bool keeps_first_value(const GlobalVariable &global) {
  if (!global.hasInitializer() || global.isConstant())
    return global.hasInitializer();
  GlobalStatus status;
  return !global.getInitializer()->isNullValue() && !GlobalStatus::analyzeGlobal(&global, status) &&
         status.StoredType <= GlobalStatus::InitializerStored;
}

/// What has a lambda in its mangled name is used only where that lambda is written, and so alike in every
/// file.
bool has_unseen_users(const GlobalValue &global) {
  return !global.hasLocalLinkage() && !global.getName().contains("Ul");
}

/// Whether `instruction` is given an address within `object`, and may write there.
bool may_change(const Instruction &instruction, const Value &object) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return getUnderlyingObject(store->getPointerOperand()) == &object;
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && !call->isLifetimeStartOrEnd() && !call->onlyReadsMemory() &&
         any_of(call->args(), [&](const Use &argument) {
           return argument->getType()->isPointerTy() && !call->onlyReadsMemory(argument.getOperandNo()) &&
                  getUnderlyingObject(argument) == &object;
         });
}

class guesser {
public:
  explicit guesser(const DataLayout &layout) : layout_(layout) {}

  /// Whether the last answer is firm.
  bool is_firm() const { return !has_doubts_; }

  /// The integer of `size` bytes that `address` plus `offset` holds before `point`.
  std::optional<std::uint64_t> integer_at(Value *address, std::int64_t offset, unsigned size,
                                          Instruction &point, int steps) {
    steps_left_ = steps;
    has_doubts_ = false;
    Type *type = Type::getIntNTy(point.getContext(), 8 * size);
    const auto *found = dyn_cast_or_null<ConstantInt>(loaded(place_of(address, offset), type, point));
    return found ? std::optional(found->getZExtValue()) : std::nullopt;
  }

private:
  place place_of(Value *address, std::int64_t offset = 0) const {
    std::int64_t more = 0;
    Value *base = GetPointerBaseWithConstantOffset(address, more, layout_);
    return {base, offset + more};
  }

  /// What `find` gives at every call of `function`, if that is the same.
  Value *at_all_calls(Function &function, function_ref<Value *(CallBase &)> find) {
    if (CallBase *only = entered_.lookup(&function))
      return find(*only);
    has_doubts_ |= has_unseen_users(function);
    SmallSetVector<Value *, 2> found;
    for (User *user : function.users()) {
      auto *call = dyn_cast<CallBase>(user);
      if (call && call->getFunction()->hasFnAttribute(any_launch_attribute))
        continue;
      steps_left_ -= cost_of_call;
      found.insert(call && call->getCalledFunction() == &function && steps_left_ > 0 ? find(*call) : nullptr);
    }
    return found.size() == 1 ? found.front() : nullptr;
  }

  /// What `find` gives at the return of the function that `call` calls, with that call's arguments.
  Value *at_return(CallBase &call, function_ref<Value *(ReturnInst &)> find) {
    Function *callee = call.getCalledFunction();
    steps_left_ -= cost_of_call;
    if (!callee || steps_left_ <= 0 || !entered_.try_emplace(callee, &call).second)
      return nullptr;
    SmallSetVector<Value *, 2> found;
    for (BasicBlock &block : *callee)
      if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()))
        found.insert(find(*exit));
    entered_.erase(callee);
    return found.size() == 1 ? dyn_cast_or_null<Constant>(found.front()) : nullptr;
  }

  Constant *evaluate(Value *value) {
    if (auto *constant = dyn_cast<Constant>(value))
      return constant;
    if (!open_.insert(value).second)
      return nullptr;
    Constant *result = --steps_left_ > 0 ? evaluate_variable(*value) : nullptr;
    open_.erase(value);
    return result;
  }

  Constant *evaluate_variable(Value &value) {
    if (auto *argument = dyn_cast<Argument>(&value))
      return cast_or_null<Constant>(at_all_calls(*argument->getParent(), [&](CallBase &call) {
        return evaluate(call.getArgOperand(argument->getArgNo()));
      }));
    if (auto *load = dyn_cast<LoadInst>(&value))
      return loaded(place_of(load->getPointerOperand()), load->getType(), *load);
    auto *instruction = dyn_cast<Instruction>(&value);
    if (!instruction || instruction->mayReadOrWriteMemory() || isa<AllocaInst>(instruction))
      return nullptr;
    SmallVector<Constant *> operands;
    for (Value *operand : instruction->operands())
      if (!operands.emplace_back(evaluate(operand)))
        return nullptr;
    if (isa<PHINode>(instruction))
      return all_equal(operands) ? operands.front() : nullptr;
    return ConstantFoldInstOperands(instruction, operands, layout_);
  }

  /// A struct is passed in words of 64 bits, though its members were stored one by one.
  Constant *loaded(place wanted, Type *type, Instruction &point) {
    if (auto *whole = dyn_cast_or_null<Constant>(stored(wanted, type, point));
        whole || !type->isIntegerTy(64))
      return whole;
    const auto half_at = [&](std::int64_t offset) {
      return dyn_cast_or_null<ConstantInt>(
          stored({wanted.base, wanted.offset + offset}, Type::getInt32Ty(type->getContext()), point));
    };
    const ConstantInt *low = half_at(0), *high = low ? half_at(4) : nullptr;
    return high ? ConstantInt::get(type, low->getZExtValue() | high->getZExtValue() << 32) : nullptr;
  }

  /// The part of `value` that starts at `offset`: a constant or, for a pointer, any value.
  Value *part_of(Value *value, std::int64_t offset, Type *type) {
    const std::int64_t size = layout_.getTypeStoreSize(type);
    if (value->getType()->isVectorTy() && value->getType()->getScalarType() == type && offset % size == 0)
      if (Value *element = findScalarElement(value, offset / size))
        return part_of(element, 0, type);
    if (type->isPointerTy())
      return value->getType() == type ? value : nullptr;
    Constant *whole = evaluate(value);
    return whole ? ConstantFoldLoadFromConst(whole, type, APInt(64, offset), layout_) : nullptr;
  }

  /// Nothing if `instruction` leaves the place alone; otherwise what it puts there, or null if that is
  /// unknown.
  std::optional<Value *> written_by(Instruction &instruction, place wanted, Type *type) {
    if (auto *call = dyn_cast<CallBase>(&instruction); call && call->hasStructRetAttr()) {
      const place result = place_of(call->getArgOperand(0));
      const std::uint64_t start = wanted.offset - result.offset;
      if (result.base == wanted.base && start < layout_.getTypeAllocSize(call->getParamStructRetType(0)))
        return at_return(*call, [&](ReturnInst &exit) {
          return stored({exit.getFunction()->getArg(0), std::int64_t(start)}, type, exit);
        });
    }
    auto *store = dyn_cast<StoreInst>(&instruction);
    auto *bulk = dyn_cast<MemIntrinsic>(&instruction);
    if (!store && !(bulk && isa<ConstantInt>(bulk->getLength()))) {
      has_doubts_ |= may_change(instruction, *wanted.base);
      return &instruction == wanted.base && isa<AllocaInst>(instruction) ? std::optional<Value *>(nullptr)
                                                                         : std::nullopt;
    }
    const place target = place_of(store ? store->getPointerOperand() : bulk->getRawDest());
    has_doubts_ |= target.base != wanted.base && may_change(instruction, *wanted.base);
    const std::int64_t length = store ? layout_.getTypeStoreSize(store->getAccessType()).getFixedValue()
                                      : cast<ConstantInt>(bulk->getLength())->getZExtValue();
    const std::int64_t start = wanted.offset - target.offset;
    const std::int64_t end = start + std::int64_t(layout_.getTypeStoreSize(type));
    if (target.base != wanted.base || end <= 0 || start >= length)
      return std::nullopt;
    if (start < 0 || end > length)
      return nullptr;
    if (store)
      return part_of(store->getValueOperand(), start, type);
    if (auto *copy = dyn_cast<MemTransferInst>(bulk))
      return stored(place_of(copy->getRawSource(), start), type, instruction);
    const auto *byte = dyn_cast<ConstantInt>(cast<MemSetInst>(bulk)->getValue());
    return byte && byte->isZero() ? Constant::getNullValue(type) : nullptr;
  }

  /// The same place as the caller names it.
  place seen_from(CallBase &call, place inner) {
    const auto *argument = dyn_cast<Argument>(inner.base);
    if (argument && argument->getParent() != call.getCalledFunction()) // A caller further out has stored it.
      return inner;
    Value *outer = nullptr;
    if (argument)
      outer = call.getArgOperand(argument->getArgNo());
    else if (auto *load = dyn_cast<LoadInst>(inner.base)) // A capture by reference.
      outer = stored(seen_from(call, place_of(load->getPointerOperand())), load->getType(), call);
    return outer ? place_of(outer, inner.offset) : place();
  }

  /// What the place holds before `point`, if every path there leaves the same.
  Value *stored(place wanted, Type *type, Instruction &point) {
    if (!wanted.base)
      return nullptr;
    if (auto *global = dyn_cast<GlobalVariable>(wanted.base)) {
      has_doubts_ |= !global->isConstant() && !global->hasLocalLinkage();
      return keeps_first_value(*global) ? part_of(global->getInitializer(), wanted.offset, type) : nullptr;
    }

    SmallSetVector<Value *, 2> found;
    SmallPtrSet<const BasicBlock *, 8> visited;
    SmallVector<std::pair<BasicBlock *, Instruction *>> paths{{point.getParent(), point.getPrevNode()}};
    while (!paths.empty() && found.size() < 2 && !found.contains(nullptr)) {
      auto [block, instruction] = paths.pop_back_val();
      std::optional<Value *> written;
      for (; instruction && !written; instruction = instruction->getPrevNode())
        written = --steps_left_ > 0 ? written_by(*instruction, wanted, type) : nullptr;
      if (!written && block->isEntryBlock())
        written = at_all_calls(*block->getParent(),
                               [&](CallBase &call) { return stored(seen_from(call, wanted), type, call); });
      if (written)
        found.insert(*written);
      else
        for (BasicBlock *before : predecessors(block))
          if (visited.insert(before).second)
            paths.emplace_back(before, before->getTerminator());
    }
    return found.size() == 1 ? found.front() : nullptr;
  }

  const DataLayout &layout_;
  SmallPtrSet<const Value *, 8> open_; ///< Being evaluated, so a cycle if met again.
  DenseMap<const Function *, CallBase *> entered_;
  int steps_left_ = 0;
  bool has_doubts_ = false;
};

bool is_site(const User *user) {
  const auto *call = dyn_cast<CallBase>(user);
  return call && call->getCalledOperand()->getName() == site_name;
}

SmallVector<CallBase *> sites_of(GlobalVariable *descriptor) {
  SmallVector<CallBase *> sites;
  if (descriptor)
    for (User *user : descriptor->users())
      if (is_site(user) && !cast<CallBase>(user)->getFunction()->hasFnAttribute(any_launch_attribute))
        sites.push_back(cast<CallBase>(user));
  return sites;
}

} // namespace

void pin_launch_sites(Module &host) {
  for (Function &function : host) {
    if (primitive_name(function) != "launch_site")
      continue;
    Function *pinned =
        Function::Create(function.getFunctionType(), GlobalValue::ExternalLinkage, site_name, host);
    pinned->setMemoryEffects(MemoryEffects::argMemOnly(ModRefInfo::Ref) |
                             MemoryEffects::inaccessibleMemOnly());
    pinned->setDoesNotThrow();
    pinned->addFnAttr(Attribute::NoMerge);
    for (Argument &argument : pinned->args())
      argument.addAttr(Attribute::getWithCaptureInfo(host.getContext(), CaptureInfo::none()));
    function.replaceAllUsesWith(pinned);
    return;
  }
}

void remove_launch_sites(Module &host) {
  Function *pinned = host.getFunction(site_name);
  if (!pinned)
    return;
  while (!pinned->use_empty())
    cast<CallInst>(pinned->user_back())->eraseFromParent();
  pinned->eraseFromParent();
}

bool is_never_launched(const GlobalVariable &descriptor) {
  return descriptor.hasLocalLinkage() && none_of(descriptor.users(), is_site);
}

void guess_facts(kernel &code, GlobalVariable *descriptor) {
  const SmallVector<CallBase *> sites = sites_of(descriptor);
  guesser guess(code.module->getDataLayout());
  std::vector<abi::fact> facts;
  // A launch through the address of a CUDA kernel has no site that tells anything.
  bool are_firm = !sites.empty() && !has_unseen_users(*descriptor) &&
                  std::ssize(sites) == count_if(descriptor->users(), is_site);
  const auto common_value = [&](unsigned operand, std::size_t offset, unsigned size) {
    bool is_firm = true;
    const auto values = map_to_vector(sites, [&](CallBase *site) {
      const auto value = guess.integer_at(site->getArgOperand(operand), offset, size, *site,
                                          operand == shape_operand ? steps_for_shape : steps_for_slot);
      is_firm &= guess.is_firm();
      return value;
    });
    const auto common = !values.empty() && all_equal(values) ? values.front() : std::nullopt;
    are_firm &= is_firm || !common;
    return common;
  };
  const auto add = [&](abi::fact::kind what, unsigned index, unsigned operand, std::size_t offset,
                       unsigned size) {
    if (const std::optional<std::uint64_t> value = common_value(operand, offset, size))
      facts.push_back({what, index, *value});
  };

  using enum abi::fact::kind;
  if (code.info.kind == abi::kernel_kind::nd_range) {
    for (unsigned axis = 0; axis < code.info.dimensions; ++axis)
      if (const std::uint32_t required = code.info.asks.required_local[axis])
        facts.push_back({local_equals, axis, required});
      else
        add(local_equals, axis, shape_operand, offsetof(abi::geometry, local) + 4 * axis, 4);
    erase_if(facts,
             [](const abi::fact &size) { return size.value == 0 || size.value > abi::max_group_size; });
    add(local_bytes_equals, 0, shape_operand, offsetof(abi::geometry, local_bytes), 4);
  }
  for (const auto &[index, slot] : enumerate(code.info.slots)) {
    const auto is_integer = [](const LoadInst *load) { return load->getType()->isIntegerTy(); };
    // The closure starts with the nd_range's deprecated offset, which hardly any program uses.
    if (code.info.kind == abi::kernel_kind::nd_range &&
        slot.offset < code.info.dimensions * sizeof(std::size_t)) {
      facts.push_back({slot_equals, static_cast<std::uint32_t>(index), 0});
      if (common_value(closure_operand, slot.offset, slot.size) != 0)
        are_firm = false;
    } else if (all_of(loads_of_slot(*code.entry, slot), is_integer)) {
      add(slot_equals, index, closure_operand, slot.offset, slot.size);
    }
  }
  code.info.likely_facts = std::move(facts);
  code.info.guesses_are_firm = are_firm;
}

} // namespace falx::compiler::extract
