// The whole unit is preprocessed before any of it is parsed, so that a rule can look back as well as ahead.
//
//   scale<T><<<grid, block>>>(x)   ->   (falx::cu::launch_scope(grid, block), scale<T>(x))
//   __shared__ float tile[32];     ->   static __attribute__((section("falx.shared"))) float tile[32];
//   __global__, __device__         ->   annotations, which kernels.cpp and extract/cuda/ read
//
// Like nvcc and unlike clang, this gives a function one meaning for the host and the device.
#include "frontend/cuda/syntax.hpp"

#include "frontend/cuda/assembly.hpp"
#include "frontend/tokens.hpp"
#include "kernel/cuda_marks.hpp"

using namespace clang;

namespace falx::compiler::cuda {
namespace {

/// How many `>` a token has, if it has nothing else.
int closing_angles(const Token &token) { return token.is(tok::greatergreater) ? 2 : token.is(tok::greater); }

/// Where the brackets or template arguments begin with which `run` ends.
std::size_t start_of_last_group(token_run run) {
  int depth = 0, angles = 0;
  std::size_t start = run.size();
  do {
    const Token &token = run[--start];
    depth -= nesting_of(token);
    if (depth == 0)
      angles += closing_angles(token) - int(token.is(tok::less));
  } while (start > 0 && (depth > 0 || angles > 0));
  return start;
}

/// Where the expression begins with which `run` ends, such as `a::b<int>`, `table[i].kernel` or `(*pointer)`.
std::size_t start_of_callee(token_run run) {
  const auto ends_with = [&](auto... kinds) { return !run.empty() && (run.back().is(kinds) || ...); };
  while (true) {
    while (ends_with(tok::greater, tok::greatergreater, tok::r_square, tok::r_paren)) {
      const bool was_parenthesised = ends_with(tok::r_paren);
      run = run.take_front(start_of_last_group(run));
      if (was_parenthesised && !ends_with(tok::identifier, tok::greater, tok::greatergreater, tok::r_square))
        return run.size();
    }
    run = run.drop_back(
        ends_with(tok::identifier, tok::kw_this, tok::kw_static_cast, tok::kw_reinterpret_cast));
    run = run.drop_back(ends_with(tok::kw_template));
    if (!ends_with(tok::coloncolon, tok::period, tok::arrow))
      return run.size();
    const bool was_scope = ends_with(tok::coloncolon);
    run = run.drop_back();
    if (was_scope && !ends_with(tok::identifier, tok::greater, tok::greatergreater))
      return run.size();
  }
}

class syntax_rewriter {
public:
  syntax_rewriter(Preprocessor &preprocessor, token_run unit, bool relocatable)
      : writer_(preprocessor), rest_(unit), relocatable_(relocatable) {}

  std::vector<Token> run() && {
    while (!rest_.empty())
      if (!take_qualifier() && !take_launch() && !take_assembly())
        copy_token();
    return std::move(writer_.output);
  }

private:
  void copy_token() {
    const Token &token = rest_.consume_front();
    writer_.write(token);
    depth_ += nesting_of(token);
    if (device_depth_ && (depth_ < *device_depth_ || (depth_ == *device_depth_ && ends_declaration(token))))
      device_depth_.reset();
  }

  /// A constructor's initialisers have braces too.
  bool ends_declaration(const Token &token) const {
    return token.is(tok::semi) ||
           (token.is(tok::r_brace) && !rest_.front().isOneOf(tok::comma, tok::l_brace));
  }

  /// Whether the declaration around the current token has the keyword.
  bool declaration_says(tok::TokenKind keyword) const {
    const auto decides = [&](const Token &each) {
      return each.isOneOf(keyword, tok::semi, tok::l_brace, tok::r_brace, tok::eof);
    };
    const auto before = llvm::find_if(llvm::reverse(writer_.output), decides);
    return (before != writer_.output.rend() && before->is(keyword)) ||
           llvm::find_if(rest_, decides)->is(keyword);
  }

  bool take_qualifier() {
    if (rest_.front().isNot(tok::identifier))
      return false;
    const StringRef name = rest_.front().getIdentifierInfo()->getName();
    const SourceLocation place = rest_.front().getLocation();
    const auto add = [&](StringRef attribute, StringRef text) {
      writer_.write("__attribute__((" + attribute + "(\"" + text + "\")))", place);
    };
    if (name == "__global__") {
      add("annotate", kernel_annotation);
    } else if (name == "__shared__") {
      const bool is_extern = declaration_says(tok::kw_extern);
      writer_.write(is_extern || declaration_says(tok::kw_static) ? "" : "static", place);
      add("section", is_extern ? dynamic_shared_section : shared_section);
    } else if (name == "__device__" || name == "__constant__") {
      if (!is_in_lambda_introducer())
        add("annotate", relocatable_ ? relocatable_annotation : device_annotation);
    } else if (name == "__noinline__" && !is_in_attribute()) {
      writer_.write("__attribute__((noinline))", place);
    } else if (name == "__managed__") {
      add("section", managed_section);
    } else if (name != "__host__") {
      return false;
    }
    if (!device_depth_ && (name == "__global__" || name == "__device__"))
      device_depth_ = depth_;
    rest_.consume_front();
    if (rest_.front().is(tok::kw_alignas)) // Only C's spelling may stand among the specifiers.
      writer_.write("_Alignas", rest_.consume_front().getLocation());
    return true;
  }

  bool is_in_attribute() const {
    return !writer_.output.empty() &&
           writer_.output.back().isOneOf(tok::l_paren, tok::comma, tok::coloncolon);
  }

  /// C++ allows no attribute between a lambda's captures and its parameters.
  bool is_in_lambda_introducer() const {
    const token_run before = writer_.output;
    return !before.empty() && before.back().is(tok::r_square) &&
           before[start_of_last_group(before) + 1].isNot(tok::l_square);
  }

  /// nvcc also takes `<< <` and `>> >`, which some editors make of the brackets.
  bool take_launch() {
    if (rest_.front().isNot(tok::lessless) || rest_[1].isNot(tok::less) || writer_.output.empty() ||
        writer_.output.back().is(tok::kw_operator))
      return false;
    const SourceLocation place = rest_.front().getLocation();
    token_run ahead = rest_.drop_front(2);
    int angles = 0;
    while (!(angles >= 3 && ahead.front().is(tok::l_paren))) {
      if (ahead.front().isOneOf(tok::semi, tok::eof) || nesting_of(ahead.front()) < 0)
        return false; // The parser will say what is wrong.
      angles = closing_angles(ahead.front()) ? angles + closing_angles(ahead.front()) : 0;
      ahead = ahead.drop_front(first_group(ahead).size());
    }
    token_run configuration = rest_.drop_back(ahead.size()).drop_front(2);
    while (closing_angles(configuration.back()) && configuration.size() > 1)
      configuration = configuration.drop_back();

    std::vector<Token> &output = writer_.output;
    const auto start = output.begin() + start_of_callee(output);
    const tokens callee(start, output.end());
    output.erase(start, output.end());
    writer_.write("(::falx::cu::launch_scope(", place);
    writer_.write(configuration);
    for (; angles > 3; --angles)
      writer_.write(">", place);
    writer_.write("),", place);
    writer_.write(callee);
    const token_run arguments = first_group(ahead);
    for (rest_ = ahead; rest_.begin() < arguments.end();) // A lambda among them may be device code.
      if (!take_qualifier() && !take_launch() && !take_assembly())
        copy_token();
    writer_.write(")", place);
    return true;
  }

  bool take_assembly() {
    if (rest_.front().isNot(tok::kw_asm) || !device_depth_ || depth_ == *device_depth_)
      return false;
    const token_run keywords = rest_.take_front(rest_[1].is(tok::kw_volatile) ? 2 : 1);
    if (rest_[keywords.size()].isNot(tok::l_paren))
      return false;
    const token_run operands = first_group(rest_.drop_front(keywords.size()));
    write_assembly(writer_, keywords, operands);
    rest_ = rest_.drop_front(keywords.size() + operands.size());
    return true;
  }

  token_writer writer_;
  token_run rest_; ///< It ends with the end of the file.
  bool relocatable_;
  int depth_ = 0;
  std::optional<int> device_depth_; ///< That of the device function's declaration, while inside one.
};

} // namespace

void rewrite_syntax(Preprocessor &preprocessor, bool relocatable) {
  preprocessor.setTokenWatcher([&preprocessor, relocatable, done = false](const Token &first) mutable {
    if (std::exchange(done, true))
      return;
    std::vector<Token> unit{first};
    while (unit.back().isNot(tok::eof))
      preprocessor.Lex(unit.emplace_back());
    // The parser looks past the end, where the preprocessor has no file left to read.
    constexpr std::size_t spare_ends = 64;
    unit.insert(unit.end(), spare_ends, Token(unit.back()));
    unit = syntax_rewriter(preprocessor, unit, relocatable).run();
    const_cast<Token &>(first) = unit.front();
    put_back(preprocessor, token_run(unit).drop_front());
  });
}

} // namespace falx::compiler::cuda
