// Applies the rules to names and calls.
//
//   check(cudaMalloc(&a, n));  ->  check(CU_TRY(cu::malloc_device(&a, n)));
//   y = powf(x, 2);            ->  y = sycl::pow(x, float(2));
#include "common/text.hpp"
#include "migrate/rewrite/passes.hpp"
#include "migrate/rewrite/pattern.hpp"
#include "migrate/rules/layer.hpp"
#include "migrate/rules/rule.hpp"

#include <llvm/ADT/StringExtras.h>

#include <cstring>

namespace falx::migrate {
namespace {

/// Those that an expression may follow.
constexpr std::string_view keywords =
    "return else do case throw co_return sizeof and or not new const typename using";

constexpr std::string_view beside_nvidia = "it needs the layer's runtime API, whose names NVIDIA's libraries "
                                           "also declare; use it and them in separate projects";

constexpr std::string_view compiler_macros = "__CUDACC__ __NVCC__";

class name_rewriter {
public:
  explicit name_rewriter(file_job &job) : job_(job), code_(job.code) {}

  void run() {
    for (const auto &[at, names] : job_.known.pasted)
      for (const std::string &name : names)
        note_pasted(code_.find(at), name);
    for (index i = code_.size() - 1; i >= 0; --i)
      if (code_[i].is_identifier && !code_[i].is_replaced)
        visit(i);
  }

private:
  void note_pasted(index macro, const std::string &name) {
    const rule *found = job_.wanted.table().find(name);
    if (!found || found->what == rule::action::refuse)
      return borrow_or_refuse(macro, name, found);
    job_.use(found->part);
    job_.wanted.warps |= (found->traits & warp) != 0;
    if (found->what != rule::action::keep)
      job_.wanted.pasted.insert(name);
  }

  /// A name that SYCL has no spelling for stays, if the layer declares it.
  void borrow_or_refuse(index i, const std::string &name, const rule *found) {
    const std::optional<layer::source> home = job_.wanted.parts_of.source_of(name);
    if (!home) {
      job_.flag(i, name,
                found && !found->advice.empty() ? found->advice
                                                : "falx-migrate knows no counterpart; replace it by hand");
    } else if (home->needs_api && job_.wanted.runtime != runtime_kind::api) {
      job_.findings[i].insert({name, std::string(beside_nvidia), false, true});
    } else {
      job_.use(home->part);
      job_.wanted.warps |= home->part.starts_with("names/") || !home->needs_api;
    }
  }

  void visit(index i) {
    const std::string_view directive = code_.directive_of(i);
    const bool is_condition = directive.starts_with("if") || directive.starts_with("elif");
    if (!directive.empty() && !is_condition && (directive != "define" || i < code_.start_of_body(i)))
      return;
    if (code_.is(i - 1, "##") || code_.is(i + 1, "##"))
      return;
    if (is_condition && code_.is(i, "SYCL_LANGUAGE_VERSION CL_SYCL_LANGUAGE_VERSION __SYCL_DEVICE_ONLY__")) {
      code_.at(i).text = "CU_NEVER_DEFINED"; // It is the branch for CUDA that is migrated.
      return;
    }
    if (is_condition && (code_.is(i, compiler_macros) || code_.is(i - 1, "ifdef ifndef defined") ||
                         (code_.is(i - 2, "defined") && code_.is(i - 1, "("))))
      return visit_test(i);

    const auto entry = job_.known.names.find(code_[i].at);
    if (entry != job_.known.names.end() && !entry->second.variable.empty())
      visit_variable(i, entry->second);
    else if (entry != job_.known.names.end() && !entry->second.cuda_name.empty())
      visit_known(i, code_.is(i - 1, "::") && code_.is(i - 2, "thrust") ? as_thrusts(entry->second)
                                                                        : entry->second);
    else if (job_.wanted.runtime == runtime_kind::api && job_.known.kernel_addresses.contains(code_[i].at))
      visit_kernel_address(i);
    else if (entry == job_.known.names.end() || !entry->second.is_own)
      visit_unknown(i);
  }

  /// Many of Thrust's names are other names for libcu++'s.
  static name_use as_thrusts(name_use use) {
    use.cuda_name = "thrust::" + tools::split(use.cuda_name, ":").back();
    return use;
  }

  void visit_kernel_address(index name) {
    const index first = start_of_name(name),
                last = code_.is(name + 1, "<") ? code_.angle_partner(name + 1).value_or(name) : name;
    const std::uint64_t shared_bytes = job_.known.kernel_addresses.at(code_[name].at);
    code_.replace({first - code_.is(first - 1, "&"), last + 1},
                  "cu::launcher_of<" + code_.text({first, last + 1}) +
                      (shared_bytes == 0 ? "" : ", " + std::to_string(shared_bytes)) + ">");
  }

  /// A test must still find what it found in each unit. One that clang has not seen goes by the rules.
  void visit_test(index i) {
    const std::string &name = code_[i].spelling;
    const rule *found = job_.wanted.table().find(name);
    macro_test test = {.finds_cudas = found && found->traits & macro};
    if (code_.is(i, compiler_macros))
      test.finds_none = job_.known.is_in_plain_unit;
    else if (const auto seen = job_.known.tests.find(code_[i].at); seen != job_.known.tests.end())
      test = seen->second;
    if (!test.finds_cudas)
      return;
    if (test.finds_none)
      job_.wanted.tested_macros.insert(name);
    code_.at(i).text = test.finds_none ? marker_for(name) : "SYCL_LANGUAGE_VERSION";
    job_.use("base");
  }

  void visit_variable(index i, const name_use &use) {
    const device_variable &variable = job_.project.variables.at(use.variable);
    const bool in_sizeof =
        code_.is(i - 1, "sizeof") || (code_.is(i - 1, "(") && code_.is(i - 2, "sizeof decltype"));
    const index name = i;
    if (variable.is_template && code_.is(i + 1, "<"))
      i = code_.angle_partner(i + 1).value_or(i);
    if (variable.where == storage::managed)
      code_.at(i).text += "()";
    else if (variable.where == storage::shared)
      code_.at(i).text += variable.is_local ? "" : "()";
    else if (!variable.is_constant() && !code_.is(i + 1, "[") && (use.on_device || in_sizeof))
      code_.at(i).text += ".get()";
    // The variable has become a reference.
    if (code_.is(name - 2, "decltype") && code_.is(i + 1, ")") && !variable.is_constant()) {
      code_.at(name - 2).text.insert(0, "std::remove_reference_t<");
      code_.at(i + 1).text += '>';
    }
  }

  void visit_known(index i, const name_use &use) {
    const rule *found = job_.wanted.table().find(use.cuda_name);
    const bool stays_nvidias = !use.library.empty() && job_.wanted.runtime == runtime_kind::nvidia;
    job_.wanted.device_reset |= use.cuda_name == "cudaDeviceReset";
    if (stays_nvidias) {
      job_.libraries[use.library] = i;
      job_.use("libraries");
    }
    if (found && found->traits & device_only &&
        (!use.on_device || (use.on_host && found->what == rule::action::refuse)))
      return;
    if (!found && stays_nvidias && use.takes_handle)
      order_library_call(i);
    if (!found && job_.wanted.runtime != runtime_kind::api &&
        job_.project.error_codes.contains(use.cuda_name)) {
      job_.wanted.error_codes.insert(use.cuda_name);
      job_.use("status");
      return set_text({start_of_name(i), i + 1}, "cu::" + name_of_error(use.cuda_name));
    }
    if (!found && (use.is_standard || stays_nvidias))
      return;
    // SYCL's functions of a sub-group are for all its lanes.
    if (!found || found->what == rule::action::refuse ||
        (found->traits & lane_mask && !job_.project.is_full(use.first_argument)))
      return borrow_or_refuse(i, use.cuda_name, found);
    if (!found->advice.empty())
      job_.remark(i, use.cuda_name, found->advice);
    apply(i, *found, use);
  }

  void order_library_call(index name) {
    const std::optional<index> close = code_.is(name + 1, "(") ? code_.partner(name + 1) : std::nullopt;
    const std::vector<span> given = close ? code_.split({name + 2, *close}) : std::vector<span>();
    if (given.empty() || code_.is(given[0].end - 1, "... __VA_ARGS__"))
      return job_.flag(name, "a library call that macros divide", "pass its handle through cu::in_order");
    code_.replace(given[0], "cu::in_order(" + code_.text(given[0]) + ")");
  }

  /// The token is in a branch that is switched off, or in a macro that nothing uses.
  void visit_unknown(index i) {
    const rule *found = job_.wanted.table().find(code_[i].spelling);
    if (!found || found->traits & common_word || found->what == rule::action::refuse)
      return;
    const bool is_member = code_.is(i - 1, ". ->") || (code_.is(i - 1, "::") && is_qualifier(i - 2));
    const bool is_attribute = code_.is(i, "__noinline__") && code_.is(i - 1, "( ,");
    const bool is_declared = !(found->traits & macro) && code_.is(i + 1, "(") && is_qualifier(i - 1) &&
                             code_.together(i - 1, i) && i != code_.start_of_body(i);
    name_use use;
    use.cuda_name = code_[i].spelling;
    if (!is_member && !is_attribute && !is_declared)
      apply(i, *found, use);
  }

  bool is_qualifier(index i) const { return code_[i].is_identifier && !code_.is(i, keywords); }

  /// With `std::` or `::`.
  index start_of_name(index i) const {
    while (code_.is(i - 1, "::"))
      i -= is_qualifier(i - 2) && code_[i - 1].gap.empty() ? 2 : 1;
    return i;
  }

  bool is_statement(span call) const {
    const index before = call.first - 1;
    const bool follows_condition =
        code_.is(before, ")") && code_.is(code_.partner(before).value_or(0) - 1, "if for while constexpr");
    const bool starts = code_.is(before, "; { } else do") || follows_condition ||
                        !code_.together(before, call.first) ||
                        (code_.is(before, ":") && code_[call.first].starts_line);
    return starts && code_.is(call.end, ";");
  }

  bool is_primary(span tokens) const {
    // A macro, or the parameter of one, may stand for any expression.
    const auto use = job_.known.names.find(code_[tokens.first].at);
    const bool may_be_macro = use == job_.known.names.end() || use->second.is_macro;
    for (index i = tokens.first; i < tokens.end; ++i) {
      if (code_.is(i, "[") || (code_.is(i, "(") && (i != tokens.first || code_.partner(i) == tokens.end - 1)))
        i = code_.partner(i).value_or(i);
      else if (!code_[i].is_identifier && !code_.is(i, ". -> ::") && !std::isdigit(code_[i].spelling[0]))
        return false;
    }
    return !(may_be_macro && code_[tokens.first].is_identifier);
  }

  /// The type to which each argument must be converted, or "". Nothing if no one text suits every call.
  static std::optional<std::vector<std::string>> conversions(const rule &applied, const name_use &use,
                                                             std::size_t count) {
    std::vector<std::string> casts(count);
    if (!(applied.traits & (to_result | to_parameters)))
      return casts;
    if (use.calls.empty())
      return std::nullopt;
    for (std::size_t i = 0; i < count; ++i) {
      std::set<std::string> wanted;
      bool differs = false;
      for (const signature &call : use.calls) {
        if (call.arguments.size() < count)
          return std::nullopt;
        const std::string &type =
            *wanted.insert(applied.traits & to_result ? call.result : call.parameters[i]).first;
        differs |= type != call.arguments[i];
      }
      if (wanted.contains("") || (differs && wanted.size() > 1))
        return std::nullopt;
      casts[i] = differs ? *wanted.begin() : "";
    }
    return casts;
  }

  argument_text converted(span tokens, const std::string &type) const {
    std::string text = code_.text_with_gaps(tokens);
    if (type.empty())
      return {text, is_primary(tokens)};
    const std::string cast = type.find(' ') == type.npos ? type : "static_cast<" + type + ">";
    text.insert(text.find_first_not_of(" \t\r\n\\"), cast + '(');
    return {text + ')', true};
  }

  /// False if the call must keep its name.
  bool rewrite_call(index name, index close, const rule &applied, const name_use &use) {
    const pattern wanted(applied.sycl);
    const std::vector<span> given = code_.split({name + 2, close});
    const auto casts = conversions(applied, use, given.size());
    const bool is_irregular = given.size() < wanted.fewest_arguments() ||
                              code_.has_directive({name, close}) ||
                              (!given.empty() && code_.is(given.back().end - 1, "... __VA_ARGS__"));
    if ((is_irregular && wanted.most_arguments() != 0) || (!casts && use.is_standard))
      return false;
    std::vector<argument_text> arguments;
    for (std::size_t i = 0; i < given.size(); ++i) {
      arguments.push_back(converted(given[i], casts ? (*casts)[i] : ""));
      if (!wanted.uses(i))
        job_.findings.erase(job_.findings.lower_bound(given[i].first),
                            job_.findings.lower_bound(given[i].end));
    }
    set_text({start_of_name(name), close + 1}, wanted.apply(arguments));
    return true;
  }

  void set_text(span tokens, std::string text) {
    if (text.empty())
      code_.remove(tokens);
    else
      code_.replace(tokens, std::move(text));
  }

  bool is_external(index qualifier) const {
    const auto function = job_.known.qualified_functions.find(code_[qualifier].at);
    return function != job_.known.qualified_functions.end() &&
           job_.project.external_functions.contains(function->second);
  }

  void apply(index i, const rule &applied, const name_use &use) {
    job_.use(applied.part);
    job_.wanted.warps |= (applied.traits & warp) != 0;
    if (applied.what == rule::action::keep)
      return;
    const std::optional<index> close =
        code_.is(i + 1, "(") && code_.together(i, i + 1) ? code_.partner(i + 1) : std::nullopt;
    const bool needs_call = applied.what == rule::action::rewrite || applied.traits & throws;
    if (use.is_own || (needs_call && !close) ||
        (applied.what == rule::action::rewrite && !rewrite_call(i, *close, applied, use))) {
      if (!use.is_standard)
        job_.wanted.forwarded.insert(use.cuda_name);
      return;
    }
    const index first = start_of_name(i);
    if (applied.what == rule::action::rename)
      set_text({first, i + 1}, is_external(i) ? "SYCL_EXTERNAL" : applied.sycl);
    if (applied.traits & throws && !is_statement({first, *close + 1}))
      code_.replace({first, *close + 1}, "CU_TRY(" + code_.text({first, *close + 1}) + ")");
  }

  file_job &job_;
  source &code_;
};

} // namespace

std::string marker_for(const std::string &macro) {
  return "CU_HAS_" + tools::join(tools::split(macro, "_"), "_");
}

std::string name_of_error(const std::string &cuda_name) {
  return llvm::convertToSnakeFromCamelCase(llvm::StringRef(cuda_name).drop_front(std::strlen("cuda")));
}

void rewrite_exchanges(file_job &job) {
  for (const auto &[first, last] : job.known.exchanges) {
    job.code.at(job.code.find(first)).text.insert(0, "cu::in_step(");
    job.code.at(job.code.find(last)).text += ')';
    job.use("lanes");
    job.wanted.warps = true;
  }
}

void rewrite_names(file_job &job) { name_rewriter(job).run(); }

} // namespace falx::migrate
