// A file as a list of tokens, each of which can be given new text. Comments and layout are in the gaps
// between them, and stay as they are. Questions are answered from the original spelling, whatever has been
// replaced.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace falx::migrate {

using index = int;

/// Tokens from `first` up to, but without, `end`.
struct span {
  index first, end;

  bool empty() const { return first >= end; }
  int size() const { return end - first; }
};

struct token {
  std::string spelling;
  std::string gap; ///< What comes before it.
  std::string text;
  unsigned at = 0;
  unsigned line = 0;
  index directive = -1; ///< The `#` of the directive that it is part of.
  bool is_identifier = false;
  bool starts_line = false;
  bool is_replaced = false; ///< As part of a longer span.
};

class source {
public:
  explicit source(const std::string &content);

  /// Without the empty token that holds the last gap.
  index size() const { return index(tokens_.size()) - 1; }
  /// An index that is out of range gives that empty token.
  const token &operator[](index i) const { return tokens_[i < 0 || i > size() ? size() : i]; }
  token &at(index i) { return tokens_.at(i); }
  /// The token that starts at this byte, or the next.
  index find(unsigned at) const;

  /// `spellings` has spaces between them.
  bool is(index i, std::string_view spellings) const;
  /// Whether both are in the same directive, or in none.
  bool together(index a, index b) const { return (*this)[a].directive == (*this)[b].directive; }
  /// Such as "define", or nothing if the token is in no directive.
  std::string_view directive_of(index i) const;
  /// The tokens of the directive that starts here.
  span directive_at(index hash) const;
  /// Where the replacement starts in the `#define` that holds this token; 0 outside one.
  index start_of_body(index i) const;
  bool has_directive(span tokens) const;

  /// The other bracket of a pair, if it is in the same directive or in none.
  std::optional<index> partner(index bracket) const;
  /// The same for the brackets of template arguments.
  std::optional<index> angle_partner(index bracket) const;
  /// Splits at the commas that are in no brackets.
  std::vector<span> split(span tokens) const;

  /// The original text, on one line.
  std::string spelling(span tokens) const;
  /// The present text, without the first gap.
  std::string text(span tokens) const;
  /// The same, with the gaps on either side if they hold a comment or break the line.
  std::string text_with_gaps(span tokens) const;
  void replace(span tokens, std::string text);
  /// Takes a gap away too.
  void remove(span tokens);

  /// As the file has it.
  const std::string &newline() const { return newline_; }
  std::string result() const;

private:
  std::vector<token> tokens_;
  std::string newline_;
};

} // namespace falx::migrate
