// Finds where a kernel is a value: where its name stands for its address, and where a launch names no kernel.
#include "migrate/analysis/survey.hpp"

#include <llvm/ADT/SmallPtrSet.h>

using namespace clang;

namespace falx::migrate {
namespace {

/// Adds up the `__shared__` variables that a kernel and its callees name.
class shared_size_finder final : public DynamicRecursiveASTVisitor {
public:
  bool VisitDeclRefExpr(DeclRefExpr *reference) override { return add(*reference->getDecl()); }
  bool VisitMemberExpr(MemberExpr *member) override { return add(*member->getMemberDecl()); }

  bool add(const ValueDecl &named) {
    if (!seen_.insert(named.getCanonicalDecl()).second)
      return true;
    if (named.hasAttr<CUDASharedAttr>() && !named.getType()->isDependentType() &&
        !named.getType()->isIncompleteType())
      bytes += named.getASTContext().getTypeSizeInChars(named.getType()).getQuantity();
    return TraverseStmt(named.getBody());
  }

  std::uint64_t bytes = 0;

private:
  llvm::SmallPtrSet<const Decl *, 32> seen_;
};

class address_surveyor final : public project_visitor {
public:
  using project_visitor::project_visitor;

  /// A launch is visited before its callee.
  bool VisitCUDAKernelCallExpr(CUDAKernelCallExpr *call) override {
    const SourceLocation chevrons = call->getConfig()->getBeginLoc();
    const Expr &callee = *call->getCallee()->IgnoreParenImpCasts();
    const auto *reference = dyn_cast<DeclRefExpr>(&callee);
    const place where = places_.spelled(chevrons);
    callees_.insert(reference);
    if (!where || isa<OverloadExpr, DependentScopeDeclRefExpr>(callee))
      return true;
    if (reference && isa<FunctionDecl>(reference->getDecl())) {
      if (context_.getSourceManager().isMacroArgExpansion(reference->getLocation()))
        named_launches_.emplace_back(where, places_.spelled(reference->getLocation()));
      return true;
    }
    where.file->launches[where.at].is_indirect = true;
    const VarDecl *pointer = variable_named_by(callee);
    if (!reference || (pointer && !pointer->isConstexpr() && !note_alias(*pointer)))
      places_.note_finding(chevrons, {"a launch through a pointer",
                                      "name the kernel, or pass it as a template argument", false, true});
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *reference) override {
    const auto *kernel = dyn_cast<FunctionDecl>(reference->getDecl());
    if (!kernel || !kernel->hasAttr<CUDAGlobalAttr>() || callees_.contains(reference) ||
        reference->isNonOdrUse())
      return true;
    if (const place where = places_.spelled(reference->getLocation())) {
      shared_size_finder shared;
      shared.add(*kernel);
      std::uint64_t &bytes = where.file->kernel_addresses[where.at];
      bytes = std::max(bytes, shared.bytes);
    }
    return true;
  }

  /// Its operand only repeats a template's argument, at the place of the parameter.
  bool TraverseSubstNonTypeTemplateParmExpr(SubstNonTypeTemplateParmExpr * /*repeated*/) override {
    return true;
  }

  /// A macro may launch its argument and also pass it on. All its launches must then go through a pointer.
  void join_macro_arguments() {
    for (const auto &[launch, name] : named_launches_)
      if (name && name.file->kernel_addresses.contains(name.at))
        launch.file->launches[launch.at].is_indirect = true;
    for (const auto &[launch, name] : named_launches_)
      if (name && launch.file->launches[launch.at].is_indirect)
        name.file->kernel_addresses.try_emplace(name.at);
  }

private:
  /// As in `auto kernel = scale<float>;`, which can become constexpr. An instantiation decides for a
  /// template.
  bool note_alias(const VarDecl &pointer) {
    if (pointer.getDeclContext()->isDependentContext())
      return true;
    if (isa<ParmVarDecl>(pointer) || !pointer.hasInit() || !keeps_its_value(pointer) ||
        !pointer.getInit()->isCXX11ConstantExpr(context_))
      return false;
    const place where = places_.spelled(pointer.getBeginLoc());
    if (where)
      where.file->kernel_aliases.insert(where.at);
    return bool(where);
  }

  llvm::SmallPtrSet<const Expr *, 32> callees_;
  std::vector<std::pair<place, place>> named_launches_; ///< The `<<<`, and the kernel's name.
};

} // namespace

void survey_addresses(ASTContext &context, places &where, knowledge &known) {
  address_surveyor surveyor(context, where, known);
  surveyor.TraverseAST(context);
  surveyor.join_macro_arguments();
}

} // namespace falx::migrate
