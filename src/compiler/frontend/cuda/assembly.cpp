// An NVIDIA GPU runs the statement. Other devices call a function named after its instruction:
//
//   asm("bfe.u32 %0, %1, 4, 8;" : "=r"(y) : "r"(x))
//   falx::on_cuda() ? ({ asm(...); }) : emulate("bfe.u32 ...", ..., [&](auto set) { set.bfe_u32(y, x, 4, 8);
//   })
//
// falx/cuda/names/ptx.hpp has those functions, and stops the kernel where it lacks one.
#include "frontend/cuda/assembly.hpp"

#include "frontend/tokens.hpp"
#include "kernel/inline_ptx.hpp"
#include "kernel/ptx_call.hpp"

#include <clang/Lex/LiteralSupport.h>
#include <llvm/ADT/StringExtras.h>

using namespace clang;

namespace falx::compiler::cuda {
namespace {

/// The expressions, each in its parentheses, in the order in which the text numbers them.
SmallVector<token_run> expressions_in(token_run operands) {
  SmallVector<token_run> found;
  for (token_run rest = operands.drop_front(); !rest.empty();)
    if (rest.front().is(tok::l_paren))
      rest = rest.drop_front(found.emplace_back(first_group(rest)).size());
    else
      rest = rest.drop_front();
  return found;
}

/// Writes nothing unless `text` is one instruction with plain operands.
void write_call(token_writer &writer, StringRef text, ArrayRef<token_run> expressions, SourceLocation place) {
  const std::optional<ptx_call> read = read_ptx_call(text, expressions.size());
  if (!read)
    return;
  token_writer call(writer.preprocessor);
  const std::string function = "falx_set." + read->function;
  call.write(function + "(", place);
  SmallVector<std::string> samples;
  for (const ptx_call::argument &each : read->arguments) {
    call.write(samples.empty() ? "" : ",", place);
    samples.push_back("falx_set." + (each.is_register ? each.text : "sample"));
    if (each.operand)
      call.write(expressions[*each.operand]);
    else
      call.write(each.is_register ? samples.back() : each.text, place);
  }
  call.write(")", place);

  // The first lambda only tells whether there is such a function.
  writer.write(", [](auto falx_set) -> decltype(" + function + "(" + llvm::join(samples, ",") + ")) {}",
               place);
  writer.write(", [&](auto falx_set) {", place);
  writer.write(call.output);
  writer.write("; }", place);
}

/// nvcc needs no comma between two operands.
tokens with_commas(Preprocessor &preprocessor, token_run operands) {
  token_writer mended(preprocessor);
  for (const Token &each : operands) {
    if (each.is(tok::string_literal) && !mended.output.empty() && mended.output.back().is(tok::r_paren))
      mended.write(",", each.getLocation());
    mended.write(each);
  }
  return {mended.output.begin(), mended.output.end()};
}

/// `text` as a literal. nvcc lets a special register have one `%`, and clang wants two where there are
/// operands.
std::string marked_literal(StringRef text, bool has_operands) {
  std::string literal = '"' + inline_ptx_mark.str();
  llvm::raw_string_ostream stream(literal);
  for (; !text.empty(); text = text.drop_front(text.starts_with("%%") ? 2 : 1))
    if (text.starts_with("%%") || (text.starts_with("%") && text.size() > 1 && llvm::isAlpha(text[1])))
      stream << (has_operands ? "%%" : "%");
    else
      stream.write_escaped(text.take_front());
  return literal + '"';
}

} // namespace

void write_assembly(token_writer &writer, token_run keywords, token_run operands) {
  const SourceLocation place = keywords.front().getLocation();
  const token_run literals =
      operands.drop_front().take_while([](const Token &each) { return each.is(tok::string_literal); });
  const std::string text =
      literals.empty() ? "" : StringLiteralParser(literals, writer.preprocessor).GetString().str();
  tokens for_x86 = with_commas(writer.preprocessor, operands.drop_front());
  generalise_constraints(writer.preprocessor, for_x86);
  if (StringRef(text).trim().empty()) { // It only restrains the optimiser.
    writer.write(keywords);
    writer.write(operands.front());
    return writer.write(for_x86);
  }

  writer.write("(::falx::on_cuda() ? __extension__({", place);
  writer.write(keywords);
  const token_run after_text = token_run(for_x86).drop_front(literals.size());
  writer.write("(" + marked_literal(text, after_text.front().isNot(tok::r_paren)), place);
  writer.write(after_text);
  writer.write("; }) : ::falx::cu::ptx::emulate(", place);
  writer.write(literals);
  write_call(writer, text, expressions_in(operands), place);
  writer.write("))", place);
}

} // namespace falx::compiler::cuda
