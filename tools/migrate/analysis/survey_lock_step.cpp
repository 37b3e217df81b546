// Finds code that relies on the lanes of a warp running in lock-step, which no SYCL device promises:
//
//   volatile float *s = ...;  s[t] += s[t + 2];  s[t] += s[t + 1];
//
// The sign is a store to a volatile element, and then, with no barrier or fence between them, a load of
// another element whose index has a variable in common with it.
#include "migrate/analysis/survey.hpp"

using namespace clang;

namespace falx::migrate {
namespace {

void collect_variables(const Stmt *part, std::set<const VarDecl *> &found) {
  if (const auto *expression = dyn_cast_or_null<Expr>(part)) {
    if (const VarDecl *variable = variable_named_by(*expression); variable && !variable->isConstexpr())
      found.insert(variable);
    for (const Stmt *child : part->children())
      collect_variables(child, found);
  }
}

/// Follows one function in the order in which it runs.
class exchange_finder {
public:
  exchange_finder(const ASTContext &context, places &where) : context_(context), places_(where) {}

  void walk(const Stmt *part) {
    if (!part)
      return;
    if (const auto *assignment = dyn_cast<BinaryOperator>(part); assignment && assignment->isAssignmentOp()) {
      walk(assignment->getRHS());
      if (const ArraySubscriptExpr *element = volatile_element(assignment->getLHS()->IgnoreParens()))
        stores_.push_back(element);
      return;
    }
    if (const ArraySubscriptExpr *element = volatile_element(part))
      check_load(*element);
    // A loop that waits for a flag is no exchange.
    const auto *waiting = dyn_cast<WhileStmt>(part);
    const int rounds = isa<ForStmt, WhileStmt, DoStmt>(part) ? 2 : 1;
    for (int round = 0; round < rounds; ++round)
      for (const Stmt *child : part->children())
        if (!waiting || child != waiting->getCond())
          walk(child);
    if (const auto *call = dyn_cast<CallExpr>(part); call && synchronises(*call))
      stores_.clear(), loads_.clear();
  }

private:
  static const ArraySubscriptExpr *volatile_element(const Stmt *part) {
    const auto *element = dyn_cast<ArraySubscriptExpr>(part);
    return element && element->getType().isVolatileQualified() ? element : nullptr;
  }

  static bool synchronises(const CallExpr &call) {
    const FunctionDecl *callee = call.getDirectCallee();
    const std::string name = callee ? StringRef(callee->getNameAsString()).lower() : "";
    return llvm::any_of(std::array{"sync", "fence", "bar"},
                        [&](const char *word) { return name.find(word) != name.npos; });
  }

  bool are_alike(const Expr &a, const Expr &b) const {
    llvm::FoldingSetNodeID first, second;
    a.IgnoreParenImpCasts()->Profile(first, context_, /*Canonical=*/true);
    b.IgnoreParenImpCasts()->Profile(second, context_, /*Canonical=*/true);
    return first == second;
  }

  bool are_neighbours(const ArraySubscriptExpr &a, const ArraySubscriptExpr &b) const {
    if (!are_alike(*a.getBase(), *b.getBase()) || are_alike(*a.getIdx(), *b.getIdx()))
      return false;
    std::set<const VarDecl *> first, second;
    collect_variables(a.getIdx(), first);
    collect_variables(b.getIdx(), second);
    return llvm::any_of(first, [&](const VarDecl *each) { return second.contains(each); });
  }

  /// The first load of a series may still meet a store that comes after it.
  void check_load(const ArraySubscriptExpr &load) {
    loads_.push_back(&load);
    if (llvm::none_of(stores_, [&](const auto *store) { return are_neighbours(*store, load); }))
      return;
    const SourceManager &sources = context_.getSourceManager();
    for (const ArraySubscriptExpr *each : std::exchange(loads_, {})) {
      const place first = places_.spelled(each->getBeginLoc()), last = places_.spelled(each->getEndLoc());
      if (first && sources.getFileID(each->getBeginLoc()) == sources.getFileID(each->getEndLoc()))
        first.file->exchanges[first.at] = last.at;
      else
        places_.note_finding(
            each->getBeginLoc(),
            {"an exchange through volatile memory",
             "lanes do not run in lock-step; put __syncwarp() between each load and store, or "
             "use shuffles, and migrate again"});
    }
  }

  const ASTContext &context_;
  places &places_;
  std::vector<const ArraySubscriptExpr *> loads_, stores_; ///< Since the last barrier.
};

class lock_step_surveyor final : public project_visitor {
public:
  using project_visitor::project_visitor;

  bool VisitFunctionDecl(FunctionDecl *function) override {
    if (side_ != side::host && function->doesThisDeclarationHaveABody() && !function->isDependentContext())
      exchange_finder(context_, places_).walk(function->getBody());
    return true;
  }
};

} // namespace

void survey_lock_step(ASTContext &context, places &where, knowledge &known) {
  lock_step_surveyor(context, where, known).TraverseAST(context);
}

} // namespace falx::migrate
