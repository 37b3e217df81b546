#include "migrate/analysis/survey.hpp"

#include <llvm/Support/SaveAndRestore.h>

using namespace clang;

namespace falx::migrate {
namespace {

side side_of(const FunctionDecl &function, side surrounding) {
  if (written_attribute<CUDAGlobalAttr>(function) || written_attribute<CUDADeviceAttr>(function))
    return written_attribute<CUDAHostAttr>(function) ? side::both : side::device;
  return surrounding;
}

bool only_reads(const Stmt *part, const VarDecl &variable) {
  const auto *cast = dyn_cast_or_null<ImplicitCastExpr>(part);
  if (!part || (cast && cast->getCastKind() == CK_LValueToRValue &&
                isa<DeclRefExpr>(cast->getSubExpr()->IgnoreParens())))
    return true;
  if (const auto *reference = dyn_cast<DeclRefExpr>(part))
    return reference->getDecl() != &variable;
  return llvm::all_of(part->children(), [&](const Stmt *child) { return only_reads(child, variable); });
}

} // namespace

const VarDecl *variable_named_by(const Expr &expression) {
  const auto *reference = dyn_cast<DeclRefExpr>(&expression);
  return reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
}

bool keeps_its_value(const VarDecl &variable) {
  const auto *function = dyn_cast<FunctionDecl>(variable.getDeclContext());
  return function && variable.hasLocalStorage() &&
         (variable.getType().isConstQualified() || only_reads(function->getBody(), variable));
}

const Attr *memory_space_of(const VarDecl &variable) {
  if (const Attr *shared = written_attribute<CUDASharedAttr>(variable))
    return shared;
  if (const Attr *constant = written_attribute<CUDAConstantAttr>(variable))
    return constant;
  return written_attribute<CUDADeviceAttr>(variable);
}

std::string key_of(const VarDecl &variable, places &where) {
  const SourceLocation location = variable.getLocation();
  const std::string name = variable.getQualifiedNameAsString();
  if (variable.isLocalVarDecl())
    return name + '@' + where.path_of(location).string() + ':' + std::to_string(where.written(location).at);
  return variable.hasExternalFormalLinkage() ? name : name + '@' + where.path_of(location).string();
}

project_visitor::project_visitor(ASTContext &context, places &where, knowledge &known)
    : context_(context), places_(where), known_(known) {
  ShouldVisitTemplateInstantiations = true;
}

bool project_visitor::TraverseDecl(Decl *declaration) {
  if (!declaration || (!isa<TranslationUnitDecl>(declaration) &&
                       places_.origin_of(declaration->getLocation()) != origin::project))
    return true;
  const auto *function = dyn_cast<FunctionDecl>(declaration);
  const llvm::SaveAndRestore inside(side_, function ? side_of(*function, side_) : side_);
  return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
}

bool project_visitor::TraverseLambdaExpr(LambdaExpr *lambda) {
  const llvm::SaveAndRestore inside(side_, side_of(*lambda->getCallOperator(), side_));
  if (const FunctionTemplateDecl *generic = lambda->getDependentCallOperator())
    for (FunctionDecl *instantiation : generic->specializations())
      TraverseStmt(instantiation->getBody());
  return DynamicRecursiveASTVisitor::TraverseLambdaExpr(lambda);
}

} // namespace falx::migrate
