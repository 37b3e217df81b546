// Launches. The host must evaluate the arguments, so all but constants and local variables are captured under
// the name of their parameter.
//
//   scale<<<grid, block>>>(v.data(), n);
//   cu::launch(grid, block, [=, x = v.data()](sycl::nd_item<3>) { scale(x, n); });
//
// Where the arguments cannot be counted, as with a pack, `cu::bind` does the same:
//
//   cu::launch(grid, block, cu::bind([](auto... arguments) { scale(arguments...); }, values...));
//
// If a class is then converted, `cu::bind_for<decltype(&scale)>` has the host do that too.
//
// A pointer to a kernel has become one to its launcher, which is called:
//
//   (cu::launch_scope(grid, block), pointer(values))
#include "migrate/rewrite/passes.hpp"
#include "migrate/rewrite/pattern.hpp"

namespace falx::migrate {
namespace {

struct launch_syntax {
  span kernel;
  span configuration;
  span arguments;
};

std::optional<index> start_of_kernel(const source &code, index chevrons) {
  for (index last = chevrons - 1;; last -= 2) {
    while (code.is(last, "]") && code.partner(last))
      last = *code.partner(last) - 1;
    if (code.is(last, "> >> >>> )")) {
      const std::optional<index> open = code.is(last, ")") ? code.partner(last) : code.angle_partner(last);
      if (!open)
        return std::nullopt;
      if (!code[*open - 1].is_identifier || code.is(*open - 1, "else return do") ||
          !code.together(*open - 1, last))
        return open;
      last = *open - 1;
    }
    if (!code[last].is_identifier || code.is(last, "operator"))
      return std::nullopt;
    last -= code.is(last - 1, "template");
    if (!code.is(last - 1, ":: ## . ->"))
      return last;
    if (code.is(last - 2, "; { } ) else return") || !code.together(last - 2, last))
      return last - 1;
  }
}

std::optional<launch_syntax> read_launch(const source &code, index chevrons) {
  const std::optional<index> first = start_of_kernel(code, chevrons);
  index close = chevrons + 1;
  for (; close < code.size() && !code.is(close, "; >>>"); ++close)
    if (code.is(close, "( [ {"))
      close = code.partner(close).value_or(close);
  if (!first || !code.is(close, ">>>") || !code.is(close + 1, "(") || !code.partner(close + 1))
    return std::nullopt;
  return launch_syntax{{*first, chevrons}, {chevrons + 1, close}, {close + 2, *code.partner(close + 1)}};
}

class launch_rewriter {
public:
  launch_rewriter(file_job &job, launch_syntax syntax, const launch *known)
      : job_(job), code_(job.code), syntax_(syntax), given_(code_.split(syntax.arguments)), known_(known) {}

  void run() {
    if (known_ && known_->is_indirect && job_.wanted.runtime == runtime_kind::api)
      return call_launcher();
    const bool is_regular = known_ && known_->is_regular && !(known_->converts && known_->is_reused) &&
                            known_->arguments.size() == given_.size() &&
                            !code_.has_directive(syntax_.arguments) &&
                            !code_.is(syntax_.arguments.end - 1, "... __VA_ARGS__");
    code_.replace({syntax_.kernel.first, syntax_.arguments.end + 1},
                  "cu::launch(" + code_.text_with_gaps(syntax_.configuration) + ", " +
                      (is_regular ? as_lambda() : as_binding()) + ")");
    job_.use("launch");
  }

private:
  std::string kernel() const { return code_.text(syntax_.kernel); }

  void call_launcher() {
    code_.replace({syntax_.kernel.first, syntax_.arguments.end + 1},
                  "(cu::launch_scope(" + code_.text_with_gaps(syntax_.configuration) + "), " + kernel() +
                      code_.text({syntax_.arguments.first - 1, syntax_.arguments.end + 1}) + ")");
    job_.use("kernels");
  }

  std::string as_binding() const {
    std::string text =
        (known_ && known_->converts ? "cu::bind_for<decltype(&" + kernel() + ")>" : "cu::bind") +
        "([](auto... arguments) { " + kernel() + "(arguments...); }";
    if (!given_.empty())
      append_argument(text += ", ", code_.text_with_gaps(syntax_.arguments));
    return text + ")";
  }

  /// Those that the lambda's body uses, and a capture must not hide.
  std::set<std::string> names_in_body() const {
    std::set<std::string> names;
    const auto add = [&](span tokens) {
      for (index i = tokens.first; i < tokens.end; ++i)
        names.insert(code_[i].spelling);
    };
    add(syntax_.kernel);
    for (std::size_t n = 0; n < given_.size(); ++n)
      if (known_->arguments[n].is_plain)
        add(given_[n]);
    return names;
  }

  std::string as_lambda() const {
    const bool in_macro = code_[syntax_.kernel.first].directive >= 0; // Any name may be a macro's parameter.
    std::set<std::string> taken = names_in_body();
    std::string captures = "[=", call;
    for (std::size_t n = 0; n < given_.size(); ++n) {
      const launch_argument &argument = known_->arguments[n];
      call += n == 0 ? "" : ", ";
      if (argument.is_plain) {
        append_argument(call, code_.text_with_gaps(given_[n]));
        continue;
      }
      std::string name =
          in_macro || argument.parameter.empty() ? "argument_" + std::to_string(n) : argument.parameter;
      while (!taken.insert(name).second)
        name += '_';
      std::string value = code_.text_with_gaps(given_[n]);
      const std::size_t start = value.rfind(code_.text(given_[n]));
      if (!argument.conversion.empty())
        value.insert(start, "static_cast<" + argument.conversion + ">(") += ')';
      append_argument(captures += ", ", value.insert(start, name + " = "));
      call += name;
    }
    return captures + "](sycl::nd_item<3>) " +
           (job_.wanted.warps ? "[[sycl::reqd_sub_group_size(32)]] " : "") + "{ " + kernel() + "(" + call +
           "); }";
  }

  file_job &job_;
  source &code_;
  const launch_syntax syntax_;
  const std::vector<span> given_;
  const launch *const known_;
};

} // namespace

void rewrite_launches(file_job &job) {
  for (const offset alias : job.known.kernel_aliases)
    job.code.at(job.code.find(alias)).text.insert(0, "constexpr ");
  for (index i = job.code.size() - 1; i >= 0; --i) {
    if (!job.code.is(i, "<<<"))
      continue;
    const auto known = job.known.launches.find(job.code[i].at);
    const bool is_known = known != job.known.launches.end();
    if (const std::optional<launch_syntax> syntax = read_launch(job.code, i))
      launch_rewriter(job, *syntax, is_known ? &known->second : nullptr).run();
    else if (is_known)
      job.flag(i, "a launch that macros divide", "put the kernel, <<<>>> and the arguments in one place");
  }
}

} // namespace falx::migrate
