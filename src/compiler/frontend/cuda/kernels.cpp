// Makes each `__global__` function launch itself. Overloads, templates and conversions then work as for any
// call.
//
//   __global__ void scale(float *x, float by) { if (falx::cu::launches<scale>(x, by)) return; ... }
//
// extract/cuda/kernels.cpp then splits the function at that call.
#include "frontend/cuda/syntax.hpp"
#include "frontend/declarations.hpp"
#include "kernel/cuda_marks.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>

using namespace clang;

namespace falx::compiler::cuda {
namespace {

bool is_kernel(const FunctionDecl &function) {
  return llvm::any_of(function.specific_attrs<AnnotateAttr>(),
                      [](const AnnotateAttr *each) { return each->getAnnotation() == kernel_annotation; });
}

ExprResult call_of_launcher(Sema &sema, FunctionDecl &kernel) {
  const SourceLocation place = kernel.getLocation();
  NamedDecl *launcher = find_declaration(sema.Context, {"falx", "cu", "launches"});
  if (!launcher || !kernel.getReturnType()->isVoidType() || kernel.isCXXInstanceMember()) {
    sema.Diag(place,
              sema.Diags.getCustomDiagID(DiagnosticsEngine::Error,
                                         "a __global__ function must return void, and cannot be a member"));
    return ExprError();
  }
  Expr *itself = sema.BuildDeclRefExpr(&kernel, kernel.getType(), VK_LValue, place);
  TemplateArgumentListInfo which(place, place);
  which.addArgument({TemplateArgument(itself, /*IsCanonical=*/false), itself});
  LookupResult found(sema, launcher->getDeclName(), place, Sema::LookupOrdinaryName);
  found.addDecl(launcher);
  found.resolveKind();
  const ExprResult callee = sema.BuildTemplateIdExpr({}, {}, found, /*RequiresADL=*/false, &which);

  SmallVector<Expr *> arguments;
  for (ParmVarDecl *parameter : kernel.parameters())
    arguments.push_back(
        sema.BuildDeclRefExpr(parameter, parameter->getType().getNonReferenceType(), VK_LValue, place));
  return callee.isInvalid() ? callee : sema.BuildCallExpr(nullptr, callee.get(), place, arguments, place);
}

void add_launch(Sema &sema, FunctionDecl &kernel) {
  ASTContext &context = sema.Context;
  const Sema::SynthesizedFunctionScope scope(sema, &kernel);
  const ExprResult call = call_of_launcher(sema, kernel);
  if (call.isInvalid())
    return;
  const SourceLocation place = kernel.getLocation();
  Stmt *body = kernel.getBody();
  Stmt *launch = IfStmt::Create(context, place, IfStatementKind::Ordinary, nullptr, nullptr, call.get(),
                                place, place, ReturnStmt::Create(context, place, nullptr, nullptr));
  kernel.setBody(CompoundStmt::Create(context, {launch, body}, {}, body->getBeginLoc(), body->getEndLoc()));
}

/// It sees each declaration, and each instance of a template, before clang's code generator does.
class kernel_finder final : public SemaConsumer {
public:
  explicit kernel_finder(bool relocatable) : relocatable_(relocatable) {}

  void InitializeSema(Sema &sema) override {
    sema_ = &sema;
    rewrite_syntax(sema.getPreprocessor(), relocatable_);
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    llvm::for_each(group, [&](Decl *each) { visit(*each); });
    return true;
  }
  void HandleInlineFunctionDefinition(FunctionDecl *function) override { visit(*function); }

private:
  void visit(Decl &declaration) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
      llvm::for_each(cast<DeclContext>(declaration).noload_decls(), [&](Decl *each) { visit(*each); });
    else if (auto *function = dyn_cast<FunctionDecl>(&declaration);
             function && function->doesThisDeclarationHaveABody() && !function->isDependentContext() &&
             !function->isInvalidDecl() && is_kernel(*function) && done_.insert(function).second)
      add_launch(*sema_, *function);
  }

  bool relocatable_;
  Sema *sema_ = nullptr;
  llvm::DenseSet<const FunctionDecl *> done_;
};

/// The driver gives it the argument `whole` or `relocatable` for a CUDA source, and none for any other.
class read_cuda final : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance & /*compiler*/,
                                                 StringRef /*file*/) override {
    return std::make_unique<kernel_finder>(relocatable_);
  }

  bool ParseArgs(const CompilerInstance & /*compiler*/, const std::vector<std::string> &words) override {
    relocatable_ = llvm::is_contained(words, "relocatable");
    return !words.empty();
  }

  ActionType getActionType() override { return AddBeforeMainAction; }

  bool relocatable_ = false;
};

const FrontendPluginRegistry::Add<read_cuda> cuda_entry("falx_cuda", "Reads CUDA as C++");

} // namespace
} // namespace falx::compiler::cuda
