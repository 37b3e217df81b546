// Tells extraction two things about a function that its IR does not show. Each is an annotation, which the
// function's instantiations and precompiled copies inherit.
//
//   - Kernels contract across statements, as under nvcc. In the IR, an operation under `#pragma STDC
//     FP_CONTRACT OFF` or `#pragma clang fp contract(off)` looks like any other that clang did not fuse
//     itself.
//   - A placement `new` looks like an assignment.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

using namespace clang;

namespace falx::compiler {
namespace {

/// `contract(on)` counts too, since it allows fusing only within an expression.
bool limits_contraction(const Stmt &operation) {
  FPOptionsOverride pragmas;
  if (const auto *built_in = dyn_cast<BinaryOperator>(&operation))
    pragmas = built_in->getFPFeatures();
  else if (const auto *dependent = dyn_cast<CXXOperatorCallExpr>(&operation))
    pragmas = dependent->getFPFeatures();
  return pragmas.hasFPContractModeOverride() && pragmas.getFPContractModeOverride() != LangOptions::FPM_Fast;
}

bool is_placement_new(const Stmt &operation) {
  const auto *creation = dyn_cast<CXXNewExpr>(&operation);
  return creation && creation->getNumPlacementArgs() != 0;
}

/// Lambdas and local classes are left out, as they have functions of their own.
void annotate_by_body(FunctionDecl &function) {
  SmallVector<const Stmt *, 32> work = {function.getBody()};
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer *member : constructor->inits())
      work.push_back(member->getInit());
  bool is_uncontracted = false, is_retyping = false;
  while (!work.empty()) {
    const Stmt *next = work.pop_back_val();
    if (!next)
      continue;
    is_uncontracted |= limits_contraction(*next);
    is_retyping |= is_placement_new(*next);
    if (const auto *lambda = dyn_cast<LambdaExpr>(next))
      llvm::append_range(work, lambda->capture_inits());
    else
      llvm::append_range(work, next->children());
  }
  const auto remark = [&](llvm::StringRef text) {
    function.addAttr(AnnotateAttr::CreateImplicit(function.getASTContext(), text, nullptr, 0));
  };
  if (is_uncontracted)
    remark("falx.uncontracted");
  if (is_retyping)
    remark("falx.retyping");
}

void annotate(Decl *declaration) {
  if (!declaration || declaration->isFromASTFile())
    return;
  if (auto *pattern = dyn_cast<TemplateDecl>(declaration))
    return annotate(pattern->getTemplatedDecl());
  if (auto *befriended = dyn_cast<FriendDecl>(declaration))
    return annotate(befriended->getFriendDecl());
  if (auto *function = dyn_cast<FunctionDecl>(declaration);
      function && function->doesThisDeclarationHaveABody())
    annotate_by_body(*function);
  if (auto *scope = dyn_cast<DeclContext>(declaration))
    llvm::for_each(scope->noload_decls(), annotate);
}

/// It sees each declaration before clang's code generator does.
struct annotator final : ASTConsumer {
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group) {
      annotate(declaration);
      // The class of a lambda at namespace scope is handed over only as a part of its variable.
      if (auto *variable = dyn_cast<VarDecl>(declaration))
        if (CXXRecordDecl *type = variable->getType()->getAsCXXRecordDecl(); type && type->isLambda())
          annotate(type);
    }
    return true;
  }
};

class make_remarks final : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance & /*compiler*/,
                                                 llvm::StringRef /*file*/) override {
    return std::make_unique<annotator>();
  }

  bool ParseArgs(const CompilerInstance & /*compiler*/, const std::vector<std::string> & /*words*/) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<make_remarks> remark_maker("falx-remarks",
                                                             "Notes what the IR will not show");

} // namespace
} // namespace falx::compiler
