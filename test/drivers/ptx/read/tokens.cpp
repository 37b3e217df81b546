#include "read/tokens.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace ptx {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '$';
}

std::size_t token_length(std::string_view text) {
  if (text[0] == '"')
    return std::min(text.find('"', 1), text.size() - 1) + 1;
  if (!is_in_name(text[0]) && text[0] != '.' && text[0] != '%')
    return 1;
  std::size_t length = 1;
  while (length < text.size()) {
    if (text.substr(length).starts_with("::"))
      length += 2;
    else if (is_in_name(text[length]) || (is_digit(text[0]) && text[length] == '.'))
      ++length;
    else
      break;
  }
  return length;
}

} // namespace

void tokens::skip_space() {
  while (!rest_.empty()) {
    std::size_t length = 1;
    if (rest_.starts_with("//"))
      length = rest_.find('\n');
    else if (rest_.starts_with("/*"))
      length = std::min(rest_.find("*/"), rest_.size()) + 2;
    else if (rest_[0] > ' ')
      return;
    const std::string_view skipped = rest_.substr(0, length);
    line_ += std::ranges::count(skipped, '\n');
    rest_.remove_prefix(skipped.size());
  }
}

std::string_view tokens::next() {
  const std::string_view taken = current_;
  skip_space();
  current_ = rest_.substr(0, rest_.empty() ? 0 : token_length(rest_));
  rest_.remove_prefix(current_.size());
  return taken;
}

bool tokens::at_number() const { return current_ == "-" || (!current_.empty() && is_digit(current_[0])); }

bool tokens::take(std::string_view token) {
  if (current_ != token)
    return false;
  next();
  return true;
}

void tokens::expect(std::string_view token) {
  if (!take(token))
    refuse("`" + std::string(token) + "` is missing before", current_);
}

word tokens::number() {
  const bool negative = take("-");
  std::string_view digits = current_;
  int base = digits.starts_with('0') ? 8 : 10;
  if (base == 8 && digits.size() > 2 && !is_digit(digits[1])) {
    base = digits[1] == 'b' ? 2 : 16;
    digits.remove_prefix(2);
  }
  if (digits.ends_with('U'))
    digits.remove_suffix(1);
  word value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size())
    refuse("cannot read the number", current_);
  next();
  return negative ? -value : value;
}

void tokens::skip_line() {
  rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
  next();
}

void tokens::skip_past(std::string_view token) {
  while (!current_.empty() && current_ != token)
    next();
  expect(token);
}

void refuse(std::string_view problem, std::string_view subject) {
  throw fault(fault::kind::unreadable, std::string(problem) + " `" + std::string(subject) + "`");
}

std::string quote_line(std::string_view text, std::uint32_t line) {
  for (std::uint32_t passed = 1; passed < line; ++passed)
    text.remove_prefix(text.find('\n') + 1);
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  std::string quoted(text.substr(0, text.find('\n')));
  std::erase(quoted, '\t');
  return "line " + std::to_string(line) + " of the PTX, `" + quoted + "`";
}

} // namespace ptx
