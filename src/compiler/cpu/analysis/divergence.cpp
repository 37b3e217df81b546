// Shape analysis: an optimistic fixed point over values, which starts from `lane` and follows each branch on
// a value that is not uniform to the phis where its lanes meet again.
//
//   %c = icmp ult i32 %lane, 3          ; varying, so the branch parts the lanes
//   br i1 %c, label %then, label %join
//   then: %a = add i32 %n, 1            ; uniform, although only some lanes run it
//   join: %b = phi [%a, ...], [%n, ...] ; varying, although both inputs are uniform
#include "cpu/analysis/divergence.hpp"

#include "cpu/analysis/pseudo.hpp"

#include <falx/abi/operations.hpp>

#include <map>

using namespace llvm;

namespace falx::compiler::cpu {

divergence::divergence(Function &function, unsigned width, across compared)
    : flow(function), width(width), compared_(compared) {
  for (bool changed = true; changed;) {
    changed = false;
    for (BasicBlock *block : flow.order())
      changed |= update(*block);
  }
}

shape divergence::of(const Value *value) const {
  if (!isa<Instruction>(value))
    return shape_of_constant(*value);
  const auto found = shapes_.find(value);
  return found == shapes_.end() ? shape::any() : found->second;
}

bool divergence::update(BasicBlock &block) {
  bool changed = false;
  for (const Instruction &instruction : block) {
    if (instruction.getType()->isVoidTy())
      continue;
    const auto old = shapes_.find(&instruction);
    const bool seen = old != shapes_.end();
    if (seen && old->second.varying)
      continue;
    shape result = seen ? merge(old->second, evaluate(instruction)) : evaluate(instruction);
    changed |= !seen || result != old->second;
    shapes_[&instruction] = std::move(result);
  }
  const Instruction *end = block.getTerminator();
  if (end->getNumSuccessors() < 2 || uniform(end->getOperand(0)) || !parting_.insert(&block).second)
    return changed;
  follow(to_vector(successors(&block)), flow.loop_of(&block));
  return true;
}

shape divergence::evaluate(const Instruction &instruction) const {
  if (const auto *phi = dyn_cast<PHINode>(&instruction))
    return evaluate_phi(*phi);
  if (const auto *call = dyn_cast<CallBase>(&instruction))
    if (std::optional<shape> known = evaluate_call(*call))
      return *known;
  if (compared_ == across::vectors) {
    // Vectors run one after another, so each may find other contents in memory.
    const auto *load = dyn_cast<LoadInst>(&instruction);
    const bool fixed = load && memory_of(load->getPointerOperand()) == memory_kind::closure;
    if (instruction.mayReadOrWriteMemory() && !fixed)
      return shape::any();
  }
  if (isa<AllocaInst>(instruction) || instruction.mayWriteToMemory())
    return shape::any();
  return transfer(instruction, width, [&](const Value *operand) { return of(operand); });
}

shape divergence::evaluate_phi(const PHINode &phi) const {
  if (joins(phi.getParent()))
    return shape::any();
  std::optional<shape> result;
  for (const Value *input : phi.incoming_values())
    if (isa<Instruction>(input) ? shapes_.contains(input) : !isa<UndefValue>(input))
      result = result ? merge(*result, of(input)) : of(input);
  return result.value_or(shape{});
}

std::optional<shape> divergence::evaluate_call(const CallBase &call) const {
  const std::optional<primitive> callee = called_primitive(call);
  const std::optional<pseudo> mark = called_pseudo(call);
  if (compared_ == across::vectors) {
    const bool differs = callee == primitive::sub_group_id || mark == pseudo::vector_memory;
    return differs ? std::optional(shape::any()) : std::nullopt;
  }
  if (callee == primitive::lane)
    return shape{.offsets = shape::strided(1, width).offsets, .known = 64};
  if (callee == primitive::shuffle) {
    const bool broadcast =
        static_cast<abi::shuffle_mode>(constant_operand(call, 0)) == abi::shuffle_mode::index &&
        uniform(call.getArgOperand(2));
    return broadcast || uniform(call.getArgOperand(1)) ? shape{} : shape::any();
  }
  if (mark == pseudo::origin && constant_operand(call, 0) == 0)
    return shape{.offsets = {}, .known = Log2_32(width)};
  return callee || mark ? std::optional(shape{}) : std::nullopt;
}

/// Sends a group of lanes to each of `targets`, and follows the groups through one iteration of `loop` until
/// they are together again. A group is named by the last block where it changed.
void divergence::follow(ArrayRef<BasicBlock *> targets, const Loop *loop) {
  std::map<unsigned, const BasicBlock *> waiting;
  bool repeats = false;
  bool leaves = false;
  const auto send = [&](const BasicBlock *group, const BasicBlock *to) {
    if (loop && (to == loop->getHeader() || !loop->contains(to))) {
      (to == loop->getHeader() ? repeats : leaves) = true;
      return;
    }
    const auto [there, first] = waiting.try_emplace(flow.position(to), group);
    if (!first && there->second != group) {
      joining_.insert(to);
      there->second = to;
    }
  };
  for (const BasicBlock *target : targets)
    send(target, target);
  while (waiting.size() > (repeats || leaves ? 0 : 1)) {
    const auto [position, group] = *waiting.begin();
    waiting.erase(waiting.begin());
    const BasicBlock *block = flow.order()[position];
    partial_.insert(block);
    for (const BasicBlock *next : successors(block))
      if (flow.position(next) > position || (loop && next == loop->getHeader()))
        send(group, next);
  }
  if (leaves)
    diverge(*loop);
}

void divergence::diverge(const Loop &loop) {
  if (!divergent_loops_.insert(&loop).second)
    return;
  partial_.insert_range(loop.blocks());
  SmallVector<BasicBlock *> exits;
  loop.getUniqueExitBlocks(exits);
  joining_.insert_range(exits);
  follow(exits, loop.getParentLoop());
}

} // namespace falx::compiler::cpu
