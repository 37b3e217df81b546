#include "migrate/rewrite/source.hpp"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

#include <algorithm>

namespace falx::migrate {
namespace {

constexpr std::string_view blanks = " \t";

bool is_layout(std::string_view gap) { return gap.find_first_not_of(blanks) != gap.npos; }

int nesting(const token &each) {
  return each.spelling.size() != 1              ? 0
         : std::strchr("([{", each.spelling[0]) ? 1
         : std::strchr(")]}", each.spelling[0]) ? -1
                                                : 0;
}

} // namespace

source::source(const std::string &content) : newline_(content.find("\r\n") == content.npos ? "\n" : "\r\n") {
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = language.CPlusPlus17 = true;
  language.LineComment = language.RawStringLiterals = language.CUDA = true;
  clang::Lexer lexer({}, language, content.data(), content.data(), content.data() + content.size());
  unsigned done = 0, line = 1;
  index directive = -1;
  for (clang::Token raw = {}; !raw.is(clang::tok::eof);) {
    lexer.LexFromRawLexer(raw);
    const unsigned end = raw.is(clang::tok::eof) ? content.size() : lexer.getCurrentBufferOffset();
    unsigned at = end - (raw.is(clang::tok::eof) ? 0 : raw.getLength());
    while (content.compare(at, 2, "\\\n") == 0 || content.compare(at, 3, "\\\r\n") == 0)
      at = content.find('\n', at) + 1; // clang counts a line splice as part of the token after it.
    if (raw.isAtStartOfLine() || raw.is(clang::tok::eof))
      directive = raw.is(clang::tok::hash) ? index(tokens_.size()) : -1;
    const std::string spelling = content.substr(at, end - at), gap = content.substr(done, at - done);
    line += std::ranges::count(gap, '\n');
    tokens_.push_back({spelling, gap, spelling, at, line, directive, raw.is(clang::tok::raw_identifier),
                       raw.isAtStartOfLine()});
    line += std::ranges::count(spelling, '\n');
    done = end;
  }
}

index source::find(unsigned at) const {
  return std::min(size(), index(std::ranges::lower_bound(tokens_, at, {}, &token::at) - tokens_.begin()));
}

bool source::is(index i, std::string_view spellings) const {
  const std::string &spelling = (*this)[i].spelling;
  for (std::size_t first = 0, end = 0; end != spellings.npos; first = end + 1) {
    end = spellings.find(' ', first);
    if (spellings.substr(first, end - first) == spelling)
      return true;
  }
  return false;
}

std::string_view source::directive_of(index i) const {
  const index hash = (*this)[i].directive;
  return hash >= 0 && together(hash, hash + 1) ? std::string_view(tokens_[hash + 1].spelling) : "";
}

span source::directive_at(index hash) const {
  index end = hash;
  while (tokens_[end].directive == hash)
    ++end;
  return {hash, end};
}

index source::start_of_body(index i) const {
  if (directive_of(i) != "define")
    return 0;
  const index after_name = tokens_[i].directive + 3;
  const bool has_parameters = is(after_name, "(") && tokens_[after_name].gap.empty();
  return has_parameters ? partner(after_name).value_or(after_name) + 1 : after_name;
}

bool source::has_directive(span tokens) const {
  for (index i = tokens.first; i < tokens.end; ++i)
    if (tokens_[i].directive == i)
      return true;
  return false;
}

std::optional<index> source::partner(index bracket) const {
  const int step = nesting((*this)[bracket]);
  int depth = 0;
  for (index i = bracket; step != 0 && i >= 0 && i < size(); i += step) {
    if (!together(i, bracket) && tokens_[bracket].directive >= 0)
      break;
    depth += together(i, bracket) ? nesting(tokens_[i]) : 0;
    if (depth == 0)
      return i;
  }
  return std::nullopt;
}

std::optional<index> source::angle_partner(index bracket) const {
  const int step = is(bracket, "<") ? 1 : -1;
  int depth = 0;
  for (index i = bracket; i >= 0 && i < size() && together(i, bracket) && !is(i, "; { } ="); i += step) {
    if (nesting(tokens_[i]) == -step)
      break;
    if (nesting(tokens_[i]) == step)
      i = partner(i).value_or(i);
    depth += is(i, "<") ? 1 : is(i, "> >> >>>") ? -int(tokens_[i].spelling.size()) : 0;
    if (depth * step <= 0)
      return i;
  }
  return std::nullopt;
}

std::vector<span> source::split(span tokens) const {
  std::vector<span> pieces;
  index first = tokens.first;
  for (index i = first; i < tokens.end; ++i) {
    if (nesting(tokens_[i]) > 0) {
      i = partner(i).value_or(i);
    } else if (is(i, "<") && (*this)[i - 1].is_identifier) {
      // Without a parser, template arguments are told from comparisons by what follows them.
      if (const auto close = angle_partner(i); close && *close < tokens.end && is(*close + 1, "( { :: , )"))
        i = *close;
    } else if (is(i, ",")) {
      pieces.push_back({std::exchange(first, i + 1), i});
    }
  }
  if (!tokens.empty())
    pieces.push_back({first, tokens.end});
  return pieces;
}

std::string source::spelling(span tokens) const {
  std::string joined;
  for (index i = tokens.first; i < tokens.end; ++i) {
    const bool touches =
        i == tokens.first || tokens_[i - 1].at + tokens_[i - 1].spelling.size() == tokens_[i].at;
    joined.append(touches ? "" : " ").append(tokens_[i].spelling);
  }
  return joined;
}

std::string source::text(span tokens) const {
  std::string joined;
  for (index i = tokens.first; i < tokens.end; ++i)
    joined.append(i == tokens.first ? "" : tokens_[i].gap).append(tokens_[i].text);
  return joined;
}

std::string source::text_with_gaps(span tokens) const {
  const std::string &before = (*this)[tokens.first].gap, &after = (*this)[tokens.end].gap;
  return (is_layout(before) ? before : "") + text(tokens) + (is_layout(after) ? after : "");
}

void source::replace(span tokens, std::string text) {
  for (index i = tokens.first; i < tokens.end; ++i) {
    tokens_[i].text.clear();
    tokens_[i].is_replaced = true;
    if (i != tokens.first)
      tokens_[i].gap.clear();
  }
  tokens_[tokens.first].text = std::move(text);
}

void source::remove(span tokens) {
  replace(tokens, "");
  std::string &before = tokens_[tokens.first].gap, &after = tokens_[tokens.end].gap;
  const bool only_space_follows = after.find_first_not_of(" \t\r\n") == after.npos;
  if (tokens_[tokens.first].directive == tokens.first) { // A whole line.
    const std::size_t rest = after.find_first_not_of(" \t\r");
    after.erase(0, rest != after.npos && after[rest] == '\n' ? rest + 1 : rest);
  } else if (together(tokens.first, tokens.end) && only_space_follows && tokens.end < size() &&
             (!is_layout(after) || tokens_[tokens.first].starts_line)) {
    after.clear();
  } else {
    before.erase(before.find_last_not_of(blanks) + 1);
  }
}

std::string source::result() const { return tokens_[0].gap + text({0, size() + 1}); }

} // namespace falx::migrate
