// Small operations on text.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace falx::tools {

using words = std::vector<std::string>;

/// The non-empty pieces of `text` between any of the `separators`.
inline words split(std::string_view text, std::string_view separators) {
  words pieces;
  for (std::size_t begin = 0; (begin = text.find_first_not_of(separators, begin)) != text.npos;) {
    pieces.emplace_back(text.substr(begin, text.find_first_of(separators, begin) - begin));
    begin += pieces.back().size();
  }
  return pieces;
}

inline std::string join(const words &pieces, std::string_view separator) {
  std::string text;
  for (const std::string &piece : pieces)
    text.append(&piece == pieces.data() ? "" : separator).append(piece);
  return text;
}

inline void append(words &to, const words &more) { to.insert(to.end(), more.begin(), more.end()); }

/// What follows `prefix`, if `text` starts with it.
inline std::optional<std::string> after(std::string_view prefix, std::string_view text) {
  return text.starts_with(prefix) ? std::optional<std::string>(text.substr(prefix.size())) : std::nullopt;
}

/// Whether `text` is among the space-separated `patterns`, in which a final `*` stands for any ending.
inline bool matches(std::string_view text, std::string_view patterns) {
  return std::ranges::any_of(split(patterns, " "), [&](std::string_view pattern) {
    return pattern.ends_with('*') ? text.starts_with(pattern.substr(0, pattern.size() - 1)) : text == pattern;
  });
}

} // namespace falx::tools
