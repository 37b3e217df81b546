// Finds the lane masks that may not be full. Many programs pass theirs through variables and wrappers:
//
//   float exchange(float x, int bits, unsigned mask = ~0U) { return __shfl_xor_sync(mask, x, bits); }
#include "migrate/analysis/survey.hpp"

#include <llvm/ADT/SmallPtrSet.h>

using namespace clang;

namespace falx::migrate {
namespace {

class mask_surveyor final : public project_visitor {
public:
  using project_visitor::project_visitor;

  bool VisitCallExpr(CallExpr *call) override {
    const FunctionDecl *function = call->getDirectCallee();
    const auto *callee = dyn_cast<DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts());
    callees_.insert(callee);
    if (!function || !callee || call->getNumArgs() == 0 || call->isInstantiationDependent())
      return true;
    if (places_.origin_of(function->getLocation()) != origin::project) {
      if (const place where = places_.spelled(callee->getLocation());
          where && function->getNameAsString().starts_with("__"))
        add_source(where.file->names[where.at].first_argument, *call->getArg(0));
    } else if (is_followed(*function)) {
      for (unsigned i = 0; i < std::min(call->getNumArgs(), function->getNumParams()); ++i)
        if (function->getParamDecl(i)->getType()->isIntegerType())
          add_source(known_.parameters[key(*function, i)], *call->getArg(i));
    }
    return true;
  }

  /// A call is visited before its callee. Whoever has a function's address may pass anything.
  bool VisitDeclRefExpr(DeclRefExpr *reference) override {
    if (const auto *function = dyn_cast<FunctionDecl>(reference->getDecl());
        function && !callees_.contains(reference))
      for (unsigned i = 0; i < function->getNumParams(); ++i)
        known_.parameters[key(*function, i)].is_other = true;
    return true;
  }

private:
  static bool is_followed(const FunctionDecl &function) {
    const auto *method = dyn_cast<CXXMethodDecl>(&function);
    return !function.isOverloadedOperator() && (!method || method->isStatic());
  }

  /// Overloads and instantiations share it.
  static std::string key(const FunctionDecl &function, unsigned parameter) {
    return function.getQualifiedNameAsString() + '#' + std::to_string(parameter);
  }

  /// Finding out takes a walk over the variable's function, and most are passed many times.
  bool can_carry_a_mask(const VarDecl &variable) {
    const auto [answer, is_new] = carriers_.try_emplace(&variable);
    if (is_new)
      answer->second = variable.getType()->isIntegerType() &&
                       context_.getTypeSize(variable.getType()) >= 32 && keeps_its_value(variable);
    return answer->second;
  }

  void add_source(mask_sources &sources, const Expr &value) {
    Expr::EvalResult constant;
    if (!value.isValueDependent() && value.EvaluateAsInt(constant, context_)) {
      sources.is_other |= constant.Val.getInt().countr_one() < 32;
      return;
    }
    const VarDecl *variable = variable_named_by(*value.IgnoreParenImpCasts());
    const bool is_fixed = variable && can_carry_a_mask(*variable);
    const auto *parameter = is_fixed ? dyn_cast<ParmVarDecl>(variable) : nullptr;
    const auto *function = parameter ? dyn_cast<FunctionDecl>(parameter->getDeclContext()) : nullptr;
    if (function && is_followed(*function))
      sources.parameters.insert(key(*function, parameter->getFunctionScopeIndex()));
    else if (is_fixed && !parameter && variable->hasInit() &&
             variable_named_by(*variable->getInit()->IgnoreParenImpCasts()) != variable)
      add_source(sources, *variable->getInit());
    else
      sources.is_other = true;
  }

  llvm::SmallPtrSet<const Expr *, 32> callees_;
  std::map<const VarDecl *, bool> carriers_;
};

} // namespace

void survey_masks(ASTContext &context, places &where, knowledge &known) {
  mask_surveyor(context, where, known).TraverseAST(context);
}

bool knowledge::is_full(const mask_sources &mask) const {
  std::set<std::string> seen;
  for (std::vector open{&mask}; !open.empty();) {
    const mask_sources &next = *open.back();
    open.pop_back();
    if (next.is_other)
      return false;
    for (const std::string &key : next.parameters)
      if (const auto passed = parameters.find(key); passed != parameters.end() && seen.insert(key).second)
        open.push_back(&passed->second);
  }
  return true;
}

} // namespace falx::migrate
