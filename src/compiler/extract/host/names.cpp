#include "extract/host/names.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Value.h>
#include <llvm/Support/Path.h>

using namespace llvm;

namespace falx::compiler::extract {
namespace {

constexpr std::size_t longest_symbol = 100;

/// The unqualified name of a function that is directly in `falx::primitive` or its namespace `nested`.
StringRef name_within(StringRef mangled, StringRef nested) {
  if (!mangled.consume_front("_ZN4falx9primitive"))
    return {};
  mangled.consume_front("13compiler_flow");
  unsigned length = 0;
  if (!mangled.consume_front(nested) || mangled.consumeInteger(10, length) || length >= mangled.size())
    return {};
  const bool ends_here = mangled[length] == 'E' || mangled[length] == 'I';
  return ends_here ? mangled.take_front(length) : StringRef();
}

} // namespace

StringRef primitive_name(const Value &function) { return name_within(function.getName(), ""); }

StringRef math_primitive_name(const Value &function) { return name_within(function.getName(), "4math"); }

bool is_atomic_primitive(const Value &function) {
  static constexpr StringLiteral names[] = {"fence", "atomic_load", "atomic_store", "atomic_update",
                                            "atomic_compare_exchange"};
  return is_contained(names, primitive_name(function));
}

bool is_falx_function(const Value &function) {
  const StringRef name = function.getName(), scope = name.ltrim("_ZNKRO");
  return name.starts_with("_Z") && (scope.starts_with("4falx") || scope.starts_with("4sycl"));
}

// LLVM's demangler gives up on some generic lambdas, and only the leading identifiers are wanted.
std::string function_around(StringRef mangled) {
  if (!mangled.consume_front("_ZZ"))
    return {};
  mangled = mangled.ltrim('Z');
  const bool is_qualified = mangled.consume_front("N");
  SmallVector<StringRef> parts;
  for (unsigned length = 0; is_qualified || parts.empty(); mangled = mangled.substr(length)) {
    mangled = mangled.ltrim("KLORV"); // These qualify a member function, or mark internal linkage.
    if (mangled.consumeInteger(10, length))
      break;
    if (!mangled.starts_with("_GLOBAL__N"))
      parts.push_back(mangled.take_front(length));
  }
  return join(parts, "::");
}

std::string kernel_name(StringRef spelling) {
  const StringRef name = spelling.split("Name = ").second.drop_back();
  if (StringRef function = name; function.consume_front(cuda_kernel_prefix))
    return function.drop_back().str();
  return name.str();
}

std::string kernel_symbol(StringRef name, StringRef hint) {
  std::string readable = name.str();
  if (name.consume_front("(lambda at ") && name.consume_back(")"))
    readable = (hint + " " + sys::path::filename(name.rsplit(':').first)).str();

  std::string symbol;
  for (const char letter : StringRef(readable).take_front(longest_symbol))
    if (isAlnum(letter))
      symbol += letter;
    else if (!symbol.empty() && symbol.back() != '_')
      symbol += '_';
  symbol = StringRef(symbol).rtrim('_');
  return symbol.empty() || isDigit(symbol.front()) ? "kernel_" + symbol : symbol;
}

} // namespace falx::compiler::extract
