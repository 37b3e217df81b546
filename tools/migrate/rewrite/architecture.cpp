// Tests of `__CUDA_ARCH__`. SYCL may parse a source only once, so the preprocessor cannot tell the sides
// apart.
//
// Device code takes the branches of one architecture, which `CU_ARCH` names. In a function of both sides, the
// test becomes one of C++:
//
//   #ifdef __CUDA_ARCH__         if CU_STATIC (cu::is_device()) {
//     return __popc(x);            return int(sycl::popcount(x));
//   #else                  ->    } else {
//     return slow_count(x);        return slow_count(x);
//   #endif                       }
#include "migrate/rewrite/passes.hpp"

namespace falx::migrate {
namespace {

constexpr std::string_view architecture = "__CUDA_ARCH__";

/// The directives from an `#if` to its `#endif`.
using conditional = std::vector<span>;

std::vector<conditional> conditionals_in(const source &code) {
  std::vector<conditional> open, closed;
  for (index i = 0; i < code.size(); ++i) {
    if (code[i].directive != i)
      continue;
    if (code.is(i + 1, "if ifdef ifndef"))
      open.emplace_back();
    if (!open.empty() && code.is(i + 1, "if ifdef ifndef elif else endif"))
      open.back().push_back(code.directive_at(i));
    if (!open.empty() && code.is(i + 1, "endif")) {
      closed.push_back(std::move(open.back()));
      open.pop_back();
    }
  }
  return closed;
}

bool mentions(const source &code, span tokens, std::string_view spellings) {
  for (index i = tokens.first; i < tokens.end; ++i)
    if (code.is(i, spellings))
      return true;
  return false;
}

/// The directive's condition as C++, if it depends on nothing else.
std::optional<std::string> as_expression(const source &code, span directive) {
  if (code.is(directive.first + 1, "ifdef ifndef"))
    return code.is(directive.first + 1, "ifdef") ? "cu::is_device()" : "!cu::is_device()";
  std::string text;
  for (index i = directive.first + 2; i < directive.end; ++i) {
    text += text.empty() || code[i].gap.empty() ? "" : " ";
    const bool in_parentheses = code.is(i + 1, "(");
    if (code.is(i, "defined") && code.is(i + 1 + in_parentheses, architecture)) {
      text += "cu::is_device()";
      i += in_parentheses ? 3 : 1;
    } else if (code[i].is_identifier && !code.is(i, architecture)) {
      return std::nullopt;
    } else {
      text += code[i].is_identifier ? "cu::architecture()" : code[i].spelling;
    }
  }
  return text;
}

/// Whether each branch is a run of whole statements, and defines no macro.
bool holds_statements(const source &code, const conditional &branches) {
  for (std::size_t n = 0; n < branches.size(); ++n) {
    index before = branches[n].first - 1;
    while (code[before].directive >= 0)
      --before;
    if (!code.is(before, "; { }"))
      return false;
    for (index i = n == 0 ? branches[0].first : branches[n - 1].end; i < branches[n].first; ++i)
      if (code.directive_of(i) == "define" || (code.is(i, "{ }") && (code.partner(i) < branches[n - 1].end ||
                                                                     code.partner(i) > branches[n].first)))
        return false;
  }
  return true;
}

bool make_run_time(file_job &job, const conditional &branches) {
  std::vector<std::string> texts;
  for (const span directive : branches) {
    const std::optional<std::string> condition = as_expression(job.code, directive);
    if (!condition)
      return false;
    texts.push_back(texts.empty()                              ? "if CU_STATIC (" + *condition + ") {"
                    : job.code.is(directive.first + 1, "elif") ? "} else if CU_STATIC (" + *condition + ") {"
                    : job.code.is(directive.first + 1, "else") ? "} else {"
                                                               : "}");
  }
  if (!holds_statements(job.code, branches))
    return false;
  for (std::size_t n = 0; n < branches.size(); ++n)
    job.code.replace(branches[n], texts[n]);
  job.use("target");
  return true;
}

} // namespace

std::optional<side> file_job::side_at(index where) const {
  std::optional<side> innermost;
  for (const auto &[begin, body] : known.bodies)
    if (begin < code[where].at && code[where].at < body.end)
      innermost = body.runs_on;
  return innermost;
}

void rewrite_architecture_tests(file_job &job) {
  source &code = job.code;
  for (const conditional &branches : conditionals_in(code)) {
    const span test = branches.front();
    if (!mentions(code, test, architecture))
      continue;
    const std::optional<side> where = job.side_at(test.first);
    const bool tells_sides_apart = !mentions(code, test, "< <= > >= == !=");
    if (where == side::both ? !make_run_time(job, branches) : !where && tells_sides_apart)
      job.flag(
          test.first, "a test of __CUDA_ARCH__",
          "the host now takes the device's branch too; if it must not, test cu::is_device() in a function");
  }
  for (index i = 0; i < code.size(); ++i) {
    if (!code.is(i, architecture) || code[i].is_replaced || job.side_at(i) == side::host)
      continue;
    code.at(i).text = "CU_ARCH";
    job.use("base");
  }
}

} // namespace falx::migrate
