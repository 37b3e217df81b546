// Undoes what clang did to `FALX_PTX` when it took it for x86 assembly.
//
//   asm "/*falx.ptx*/$( abs.f32 $0, $1; $)", "=r,r,~{flags}"   ->   asm "{ abs.f32 $0, $1; }", "=f,f"
#include "kernel/inline_ptx.hpp"
#include "targets/nvptx/steps.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>

using namespace llvm;

namespace falx::compiler::nvptx {
namespace {

/// Nothing if PTX has no register for the type.
std::optional<char> register_class(const Type *type) {
  if (type->isFloatTy() || type->isDoubleTy())
    return type->isFloatTy() ? 'f' : 'd';
  if (type->isPointerTy() || type->isIntegerTy(64))
    return 'l';
  if (type->isIntegerTy(32))
    return 'r';
  return type->isIntegerTy(16) ? std::optional('h') : std::nullopt;
}

/// x86 has dialects, so its braces and bars are escaped.
std::string text_of(const InlineAsm &statement) {
  std::string text;
  for (StringRef rest = statement.getAsmString().drop_front(inline_ptx_mark.size()); !rest.empty();) {
    const StringRef next = rest.take_front(rest.starts_with('$') ? 2 : 1);
    text += next == "$(" ? "{" : next == "$)" ? "}" : next == "$|" ? "|" : next;
    rest = rest.drop_front(next.size());
  }
  return text;
}

std::optional<std::string> constraints_of(const CallBase &call) {
  const auto *results = dyn_cast<StructType>(call.getType());
  SmallVector<std::string> constraints;
  unsigned outputs = 0, inputs = 0;
  for (const StringRef given : split(cast<InlineAsm>(call.getCalledOperand())->getConstraintString(), ',')) {
    if (given.starts_with('~')) // A statement with side effects already counts as touching memory.
      continue;
    if (given.contains('*'))
      return std::nullopt;
    const Type *type = !given.starts_with('=') ? call.getArgOperand(inputs++)->getType()
                       : results               ? results->getElementType(outputs++)
                                               : call.getType();
    std::string &constraint = constraints.emplace_back(given);
    const std::optional<char> letter = register_class(type);
    if (constraint.ends_with('r') && !letter)
      return std::nullopt;
    if (constraint.ends_with('r'))
      constraint.back() = *letter;
  }
  return join(constraints, ",");
}

} // namespace

bool has_ptx_operands(const CallBase &call) { return constraints_of(call).has_value(); }

void retarget_inline_ptx(Function &entry) {
  for (CallBase *call : inline_ptx_in(entry))
    call->setCalledOperand(InlineAsm::get(call->getFunctionType(),
                                          text_of(*cast<InlineAsm>(call->getCalledOperand())),
                                          constraints_of(*call).value_or(""), /*hasSideEffects=*/true));
}

} // namespace falx::compiler::nvptx
