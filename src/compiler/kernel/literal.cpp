#include "kernel/literal.hpp"

#include "kernel/primitive.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace falx::compiler {
namespace {

constexpr StringLiteral part_of_write = "falx.part_of_write";

/// The load with which clang begins a store to a part of a word. Source code that does the same names the
/// word twice, and so computes its address twice or compounds one operator only.
Instruction *load_before_partial_write(StoreInst &store) {
  using namespace PatternMatch;
  Instruction *load = nullptr;
  const auto old = m_OneUse(m_CombineAnd(m_Load(m_Specific(store.getPointerOperand())), m_Instruction(load)));
  const bool found = match(store.getValueOperand(), m_CombineOr(m_Or(m_And(old, m_ConstantInt()), m_Value()),
                                                                m_InsertElt(old, m_Value(), m_Value())));
  return found ? load : nullptr;
}

} // namespace

void tag_blind_reads(Module &device) {
  // An access group means nothing unless a loop names it, and is what SROA keeps when it splits a copy.
  MDNode *tag = MDNode::getDistinct(device.getContext(), {});
  for (Function &function : device)
    for (Instruction &instruction : instructions(function))
      if (isa<MemTransferInst>(instruction)) {
        instruction.setMetadata(LLVMContext::MD_access_group, tag);
      } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
        if (Instruction *load = load_before_partial_write(*store))
          load->setMetadata(part_of_write, MDNode::get(device.getContext(), {}));
      }
}

bool is_part_of_copy(const Instruction &access) { return access.hasMetadata(LLVMContext::MD_access_group); }

bool is_part_of_write(const Instruction &access) { return access.hasMetadata(part_of_write); }

void remove_marks(Function &entry) {
  for (const primitive mark : {primitive::mark_element, primitive::mark_array, primitive::mark_uniform})
    replace_calls(entry, mark, [](CallBase &call) { return call.getArgOperand(0); });
}

} // namespace falx::compiler
