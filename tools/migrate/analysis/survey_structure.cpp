#include "migrate/analysis/survey.hpp"

#include <llvm/ADT/SmallPtrSet.h>

using namespace clang;

namespace falx::migrate {
namespace {

/// The variable of which the expression is an element or a member.
const Expr *object_of(const Expr *part) {
  part = part->IgnoreParenImpCasts();
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(part))
    return object_of(element->getBase());
  if (const auto *member = dyn_cast<MemberExpr>(part); member && !member->isArrow())
    return object_of(member->getBase());
  return part;
}

/// Even a constant such as `object.size` would make a lambda capture the object.
bool names_an_object(const Stmt *part) {
  return part && (isa<MemberExpr, CallExpr>(part) || llvm::any_of(part->children(), names_an_object));
}

class structure_surveyor final : public project_visitor {
public:
  structure_surveyor(ASTContext &context, places &where, knowledge &known, unit &parsed)
      : project_visitor(context, where, known), parsed_(parsed) {}

  bool VisitFunctionDecl(FunctionDecl *function) override {
    parsed_.has_main |= function->isMain() && function->hasBody();
    if (const Stmt *body = function->doesThisDeclarationHaveABody() ? function->getBody() : nullptr)
      note_body(*body);
    note_helper(*function);
    const Attr *qualifier = written_attribute<CUDAGlobalAttr>(*function);
    qualifier = qualifier ? qualifier : written_attribute<CUDADeviceAttr>(*function);
    if (!qualifier || !function->isExternallyVisible() || function->isInlined())
      return true;
    const std::string name = function->getQualifiedNameAsString();
    if (const place where = places_.written(qualifier->getLocation()))
      where.file->qualified_functions[where.at] = name;
    if (!function->isDefined() && !function->getTemplateInstantiationPattern() && function->isReferenced())
      known_.external_functions.insert(name);
    return true;
  }

  bool VisitVarDecl(VarDecl *declaration) override {
    const Attr *qualifier = memory_space_of(*declaration);
    if (!qualifier)
      return true;
    const std::string key = key_of(*declaration, places_);
    device_variable &variable = known_.variables[key];
    variable.where = isa<CUDASharedAttr>(qualifier)         ? storage::shared
                     : declaration->hasAttr<AnnotateAttr>() ? storage::managed
                                                            : storage::device;
    variable.is_local = declaration->isLocalVarDecl();
    variable.is_template |= declaration->getDescribedVarTemplate() != nullptr;
    variable.is_const = declaration->getType().isConstant(context_);
    variable.is_extern |= declaration->hasExternalStorage();
    variable.has_initialiser |=
        declaration->hasInit() && declaration->getInit()->getBeginLoc() != declaration->getLocation();
    variable.only_read &= !declaration->getType()->isPointerType();
    if (const auto *array = context_.getAsConstantArrayType(declaration->getType()))
      variable.bound = array->getZExtSize();
    if (variable.where == storage::shared && declaration->hasExternalStorage() &&
        !declaration->getDeclContext()->isDependentContext())
      known_.dynamic_alignment =
          std::max<std::uint64_t>(known_.dynamic_alignment, context_.getDeclAlign(declaration).getQuantity());
    const bool named_by_macro = context_.getSourceManager().isMacroArgExpansion(declaration->getLocation());
    if (const place where =
            places_.written(named_by_macro ? qualifier->getLocation() : declaration->getLocation()))
      where.file->declared_variables[where.at] = key;
    return true;
  }

  // A cast is visited before its operand.
  bool VisitImplicitCastExpr(ImplicitCastExpr *cast) override {
    if (cast->getCastKind() == CK_LValueToRValue)
      reads_.insert(object_of(cast->getSubExpr()));
    return true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *reference) override {
    const VarDecl *variable = variable_named_by(*reference);
    if (!variable || !memory_space_of(*variable) ||
        places_.origin_of(variable->getLocation()) != origin::project)
      return true;
    if (!reads_.contains(reference) && !reference->isNonOdrUse())
      known_.variables[key_of(*variable, places_)].only_read = false;
    // CUDA need not capture a __shared__ variable, which becomes a reference.
    for (const LambdaExpr *lambda : lambdas_)
      if (variable->isLocalVarDecl() && lambda->getCaptureDefault() != LCD_ByRef &&
          !lambda->getLambdaClass()->Encloses(variable->getLexicalDeclContext()))
        if (const place where = places_.spelled(lambda->getIntroducerRange().getEnd()))
          where.file->captures[where.at].insert(variable->getName().str());
    return true;
  }

  bool TraverseLambdaExpr(LambdaExpr *lambda) override {
    lambdas_.push_back(lambda);
    project_visitor::TraverseLambdaExpr(lambda);
    lambdas_.pop_back();
    return true;
  }

  bool VisitCUDAKernelCallExpr(CUDAKernelCallExpr *call) override {
    const SourceLocation chevrons = call->getConfig()->getBeginLoc();
    if (side_ != side::host)
      places_.note_finding(
          chevrons, {"a launch from a kernel", "SYCL has no dynamic parallelism; launch from the host"});
    if (const place where = places_.spelled(chevrons))
      note_launch(*call, where);
    return true;
  }

  bool VisitGCCAsmStmt(GCCAsmStmt *statement) override {
    if (side_ != side::host && !statement->getAsmString().empty())
      if (const place where = places_.written(statement->getAsmLoc()))
        where.file->assembly[where.at].insert(statement->getAsmString());
    return true;
  }

  bool VisitCXXNewExpr(CXXNewExpr *allocation) override {
    if (side_ == side::device && allocation->getNumPlacementArgs() == 0)
      places_.note_finding(allocation->getBeginLoc(),
                           {"new in a kernel", "Falx has it, but SYCL 2020 does not", true});
    return true;
  }

private:
  void note_body(const Stmt &body) {
    const place begin = places_.spelled(body.getBeginLoc()), end = places_.spelled(body.getEndLoc());
    if (begin && begin.file == end.file)
      begin.file->bodies[begin.at] = {end.at, side_};
  }

  void note_helper(const FunctionDecl &function) {
    if (!function.doesThisDeclarationHaveABody() || isa<CXXMethodDecl>(function) ||
        function.getTemplatedKind() != FunctionDecl::TK_NonTemplate ||
        (function.isExternallyVisible() && !function.isInlined()) || function.getEndLoc().isMacroID())
      return;
    const place begin = places_.spelled(context_.getSourceManager().getExpansionLoc(function.getBeginLoc()));
    if (const place end = places_.spelled(function.getEndLoc()); begin && begin.file == end.file) {
      helper_function &known = begin.file->helpers[begin.at];
      known = {end.at, known.is_used || function.isReferenced()};
    }
  }

  bool is_plain(const Expr &argument) const {
    const Expr &written = *argument.IgnoreUnlessSpelledInSource();
    if (const VarDecl *variable = variable_named_by(written); variable && variable->hasLocalStorage()) {
      const QualType type = variable->getType().getNonReferenceType();
      return !type->isArrayType() && !type.isVolatileQualified();
    }
    if (const auto *reference = dyn_cast<DeclRefExpr>(&written))
      if (isa<NonTypeTemplateParmDecl>(reference->getDecl()))
        return true;
    return !argument.isInstantiationDependent() && argument.getType()->isArithmeticType() &&
           argument.isCXX11ConstantExpr(context_) && !names_an_object(&argument);
  }

  /// Such a conversion may be the program's own code, which CUDA runs once, on the host.
  bool converts_a_class(const Expr &argument, const ParmVarDecl &parameter) const {
    if (argument.isTypeDependent() || argument.isDefaultArgument())
      return false;
    const QualType given = argument.IgnoreUnlessSpelledInSource()->getType(),
                   wanted = parameter.getType().getNonReferenceType();
    return (given->isRecordType() || wanted->isRecordType()) &&
           !context_.hasSameUnqualifiedType(given, wanted);
  }

  void note_argument(launch_argument &known, const Expr &argument, const ParmVarDecl *parameter) {
    const QualType given = argument.IgnoreUnlessSpelledInSource()->getType();
    const bool is_null = argument.getType()->isPointerType() && !given->isPointerType() &&
                         argument.isNullPointerConstant(context_, Expr::NPC_NeverValueDependent);
    known.is_plain &= is_null || is_plain(argument);
    if (!parameter || argument.isTypeDependent())
      return;
    known.parameter = parameter->getName();
    const QualType wanted = parameter->getType();
    if (wanted->isReferenceType()) {
      places_.note_finding(argument.getExprLoc(),
                           {"a kernel argument by reference", "pass a pointer or a value"});
    } else if (converts_a_class(argument, *parameter)) {
      known.is_plain = false;
      known.conversion = wanted.getUnqualifiedType().getAsString(context_.getPrintingPolicy());
    }
  }

  void note_launch(const CUDAKernelCallExpr &call, place where) {
    const auto given =
        llvm::count_if(call.arguments(), [](const Expr *each) { return !each->isDefaultArgument(); });
    const auto [entry, is_new] = where.file->launches.try_emplace(where.at);
    launch &known = entry->second;
    if (is_new)
      known.arguments.resize(given);
    known.is_regular &= std::cmp_equal(known.arguments.size(), given) &&
                        llvm::none_of(call.arguments(), llvm::IsaPred<PackExpansionExpr>);
    const FunctionDecl *kernel = call.getDirectCallee();
    known.is_reused |= !is_new;
    for (unsigned i = 0; kernel && i < std::min<unsigned>(given, kernel->getNumParams()); ++i)
      known.converts |= converts_a_class(*call.getArg(i), *kernel->getParamDecl(i));
    for (unsigned i = 0; known.is_regular && i < given; ++i)
      note_argument(known.arguments[i], *call.getArg(i),
                    kernel && i < kernel->getNumParams() ? kernel->getParamDecl(i) : nullptr);
  }

  unit &parsed_;
  llvm::SmallPtrSet<const Expr *, 32> reads_;
  std::vector<const LambdaExpr *> lambdas_; ///< Those around the code in hand.
};

} // namespace

void survey_structure(ASTContext &context, places &where, knowledge &known, unit &parsed) {
  structure_surveyor(context, where, known, parsed).TraverseAST(context);
}

} // namespace falx::migrate
