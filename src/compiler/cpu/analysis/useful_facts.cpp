#include "cpu/analysis/useful_facts.hpp"

#include "cpu/analysis/pseudo.hpp"
#include "kernel/slots.hpp"

using namespace llvm;

namespace falx::compiler::cpu {
namespace {

constexpr std::uint64_t small_constant = 32;

bool is_offset(const kernel &code, const abi::slot &slot) {
  return code.info.kind == abi::kernel_kind::nd_range && slot.offset < 8 * code.info.dimensions;
}

/// Whether `value` becomes a divisor, part of a local address, or, if it is small, a stride or a loop bound.
bool shapes_code(const Value &value, bool small, unsigned depth = 4) {
  return any_of(value.users(), [&](const User *user) {
    const auto *instruction = cast<Instruction>(user);
    if (instruction->isIntDivRem() && instruction->getOperand(1) == &value)
      return true;
    if (isa<GetElementPtrInst>(user))
      return memory_of(user) == memory_kind::local;
    if (small && (isa<ICmpInst, ShlOperator, MulOperator>(user)))
      return true;
    return depth > 0 && isa<CastInst, BinaryOperator>(user) && shapes_code(*user, small, depth - 1);
  });
}

} // namespace

std::vector<abi::fact> no_offset(const kernel &code) {
  std::vector<abi::fact> facts;
  for (const auto &[index, slot] : enumerate(code.info.slots))
    if (is_offset(code, slot))
      facts.push_back({abi::fact::kind::slot_equals, static_cast<std::uint32_t>(index), 0});
  return facts;
}

std::vector<abi::fact> useful_facts(const kernel &code) {
  std::vector<abi::fact> facts;
  copy_if(code.info.likely_facts, std::back_inserter(facts), [&](const abi::fact &likely) {
    if (likely.what != abi::fact::kind::slot_equals)
      return likely.what == abi::fact::kind::local_equals;
    const abi::slot &slot = code.info.slots[likely.index];
    return !is_offset(code, slot) && any_of(loads_of_slot(*code.entry, slot), [&](const LoadInst *load) {
      return shapes_code(*load, likely.value <= small_constant);
    });
  });
  return facts;
}

} // namespace falx::compiler::cpu
