#include "migrate/rewrite/pattern.hpp"

#include <algorithm>
#include <cctype>

namespace falx::migrate {

pattern::pattern(const std::string &spelling) : pieces_(1) {
  for (std::size_t i = 0; i < spelling.size(); ++i) {
    const char next = spelling[i + 1];
    if ((spelling[i] != '$' && spelling[i] != '%') || (next != '*' && !std::isdigit(next))) {
      pieces_.back().before += spelling[i];
      continue;
    }
    pieces_.back().sign = spelling[i++];
    pieces_.back().argument = next;
    pieces_.emplace_back();
    const std::size_t count = next == '*' ? 0 : next - '0' + 1;
    most_ = std::max(most_, count);
    if (spelling[i + 1] == '?')
      ++i;
    else
      fewest_ = std::max(fewest_, count);
  }
}

bool pattern::uses(std::size_t argument) const {
  return std::ranges::any_of(pieces_, [&](const piece &each) {
    return each.argument == '*' || each.argument - '0' == int(argument);
  });
}

std::string pattern::apply(const std::vector<argument_text> &arguments) const {
  std::string result;
  for (const piece &each : pieces_) {
    result += each.before;
    const std::size_t number = each.argument - '0';
    if (each.argument == '*') {
      for (const argument_text &argument : arguments)
        append_argument(result.append(&argument == arguments.data() ? "" : ", "), argument.text);
    } else if (each.sign && number < arguments.size()) {
      const argument_text &argument = arguments[number];
      append_argument(result,
                      each.sign == '%' && !argument.is_primary ? '(' + argument.text + ')' : argument.text);
    } else if (each.sign && result.ends_with(", ")) {
      result.resize(result.size() - 2);
    }
  }
  return result;
}

void append_argument(std::string &call, const std::string &argument) {
  if (call.ends_with(' ') && !argument.empty() && std::isspace(static_cast<unsigned char>(argument[0])))
    call.pop_back();
  call += argument;
}

} // namespace falx::migrate
