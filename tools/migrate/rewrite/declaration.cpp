#include "migrate/rewrite/declaration.hpp"

namespace falx::migrate {
namespace {

constexpr std::string_view attributes = "__align__ __builtin_align__ alignas __attribute__";

index start_of_declaration(const source &code, index inside) {
  index first = inside;
  while (first > code.start_of_body(inside) && code.together(first - 1, inside) &&
         !code.is(first - 1, "; { } :")) {
    if (code.is(first - 1, "> >>") && code.is(code.angle_partner(first - 1).value_or(0) - 1, "template"))
      break;
    const index before = code.is(first - 1, ") ]") ? code.partner(first - 1).value_or(first - 1) : first - 1;
    if (code.is(first - 1, ")") && !code.is(before - 1, attributes) && !code.is(before - 1, "decltype"))
      break;
    first = before;
  }
  return first;
}

/// Each runs to a comma or to the end. The first holds the type too.
std::vector<span> pieces_from(const source &code, index first) {
  std::vector<span> pieces = {{first, first}};
  bool in_initialiser = false;
  index i = first;
  for (; i < code.size() && code.together(i, first) && !code.is(i, ";"); ++i) {
    if (code.is(i, "( [ {"))
      i = code.partner(i).value_or(i);
    else if (code.is(i, "<") && !in_initialiser)
      i = code.angle_partner(i).value_or(i);
    in_initialiser = !code.is(i, ",") && (in_initialiser || code.is(i, "="));
    if (code.is(i, ","))
      pieces.push_back({i + 1, i + 1});
    else
      pieces.back().end = i + 1;
  }
  const bool is_complete = code.is(i, ";") || code[first].directive >= 0;
  return is_complete ? pieces : std::vector<span>();
}

/// Reads from the right, since only there is it plain what a token is.
std::optional<declarator> read_declarator(const source &code, span piece) {
  declarator result{piece, {}, 0, {}, {piece.end, piece.end}};
  index end = piece.end;
  for (index i = piece.first; i < end; ++i) {
    if (code.is(i, "=") || (code.is(i, "{") && code.partner(i) == end - 1)) {
      result.initialiser.first = i + code.is(i, "=");
      end = i;
    } else if (code.is(i, "( [ {")) {
      i = code.partner(i).value_or(i);
    }
  }
  while (code.is(end - 1, ")") && code.is(code.partner(end - 1).value_or(0) - 1, attributes))
    end = *code.partner(end - 1) - 1;
  result.bounds.end = end;
  while (code.is(end - 1, "]") && code.partner(end - 1))
    end = *code.partner(end - 1);
  result.bounds.first = end;
  for (result.name = end - 1; code.is(result.name - 1, "##");)
    result.name -= 2;
  if (result.name < piece.first || !code[result.name].is_identifier)
    return std::nullopt;
  result.pointers = {result.name, result.name};
  for (index i = result.name - 1; i >= piece.first && code.is(i, "* const volatile __restrict__ __restrict");
       --i)
    if (code.is(i, "*"))
      result.pointers.first = i;
  result.whole.first = result.pointers.first;
  return result;
}

void read_specifiers(const source &code, span tokens, declaration &result) {
  for (index i = tokens.first; i < tokens.end; ++i) {
    if (code.is(i, "static extern inline")) {
      result.storage += code[i].spelling + ' ';
    } else if (code.is(i, attributes) && code.partner(i + 1)) {
      const index close = *code.partner(i + 1);
      const bool is_gnu = code.is(i, "__attribute__");
      if (!is_gnu || code.is(i + 4, "("))
        result.alignment = is_gnu ? code.spelling({i + 5, close - 2}) : code.spelling({i + 2, close});
      i = close;
    } else if (!code[i].text.empty()) {
      const bool needs_space = code[i].gap.empty() && code[i].is_identifier && !code.is(i - 1, ":: < (");
      result.type += (result.type.empty() ? "" : needs_space ? " " : code[i].gap) + code[i].text;
    }
  }
}

} // namespace

std::optional<declaration> read_declaration(const source &code, index inside) {
  const index first = start_of_declaration(code, inside);
  declaration result{};
  for (const span piece : pieces_from(code, first)) {
    const std::optional<declarator> next = read_declarator(code, piece);
    if (!next)
      return std::nullopt;
    result.declarators.push_back(*next);
  }
  if (result.declarators.empty())
    return std::nullopt;
  result.whole = {first, result.declarators.back().whole.end};
  read_specifiers(code, {first, result.declarators.front().whole.first}, result);
  return result.type.empty() ? std::nullopt : std::optional(result);
}

} // namespace falx::migrate
