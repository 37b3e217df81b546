// The walks over a unit's syntax tree. Each also visits every instantiation of the project's templates.
#pragma once

#include "migrate/analysis/places.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>

namespace falx::migrate {

/// What each name refers to, and how it is called.
void survey_names(clang::ASTContext &context, places &where, knowledge &known);

/// Functions, variables with a memory space, launches, and what SYCL forbids in a kernel.
void survey_structure(clang::ASTContext &context, places &where, knowledge &known, unit &parsed);

/// After `survey_structure`.
void survey_addresses(clang::ASTContext &context, places &where, knowledge &known);

void survey_masks(clang::ASTContext &context, places &where, knowledge &known);

/// Threads that exchange values through volatile memory, with no barrier.
void survey_lock_step(clang::ASTContext &context, places &where, knowledge &known);

const clang::VarDecl *variable_named_by(const clang::Expr &expression);

/// Whether it is local, and nothing assigns to it or takes its address.
bool keeps_its_value(const clang::VarDecl &variable);

/// Null unless the source has it: clang adds some by itself, as to constexpr functions and constants.
template <class Attribute> const Attribute *written_attribute(const clang::Decl &declaration) {
  for (const Attribute *attribute : declaration.specific_attrs<Attribute>())
    if (!attribute->isImplicit())
      return attribute;
  return nullptr;
}

/// The qualifier that gives a variable its memory space, if it has one.
const clang::Attr *memory_space_of(const clang::VarDecl &variable);

/// The same in every unit, and for every instantiation.
std::string key_of(const clang::VarDecl &variable, places &where);

/// Walks the project's declarations, and knows on which side the code in hand runs.
class project_visitor : public clang::DynamicRecursiveASTVisitor {
public:
  project_visitor(clang::ASTContext &context, places &where, knowledge &known);

  bool TraverseDecl(clang::Decl *declaration) override;
  bool TraverseLambdaExpr(clang::LambdaExpr *lambda) override;

protected:
  clang::ASTContext &context_;
  places &places_;
  knowledge &known_;
  side side_ = side::host;
};

} // namespace falx::migrate
