// The `printf` of a GPU. Its arguments lie in one struct, each aligned to its own size.
#include "run/memory.hpp"

#include <cstdio>
#include <cstring>

namespace ptx {
namespace {

template <class Value> Value take_argument(thread &self, word &address) {
  address = align_up(address, sizeof(Value));
  Value value{};
  std::memcpy(&value, locate(self, space::generic, address, sizeof value, access::load), sizeof value);
  address += sizeof value;
  return value;
}

template <class Value> std::string print(const std::string &conversion, Value value) {
  std::string text(std::max(0, std::snprintf(nullptr, 0, conversion.c_str(), value)), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

std::string convert(thread &self, std::string conversion, word &arguments) {
  for (std::size_t star = 0; (star = conversion.find('*')) != std::string::npos;)
    conversion.replace(star, 1, std::to_string(take_argument<int>(self, arguments)));
  const char kind = conversion.back();
  if (kind == '%')
    return "%";
  if (kind == 's')
    return print(conversion, read_string(self, take_argument<word>(self, arguments)).c_str());
  if (std::strchr("aAeEfFgG", kind))
    return print(conversion, take_argument<double>(self, arguments));
  if (conversion.find_first_of("lzjtp") != std::string::npos)
    return print(conversion, take_argument<word>(self, arguments));
  return print(conversion, take_argument<int>(self, arguments));
}

} // namespace

std::string read_string(thread &self, word address) {
  std::string text;
  while (const char letter = take_argument<char>(self, address))
    text += letter;
  return text;
}

std::string format_text(thread &self, word format, word arguments) {
  const std::string pattern = read_string(self, format);
  std::string text;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const std::size_t end =
        pattern[at] == '%' ? pattern.find_first_of("%aAcdeEfFgGiopsuxX", at + 1) : std::string::npos;
    if (end == std::string::npos) {
      text += pattern[at];
    } else {
      text += convert(self, pattern.substr(at, end - at + 1), arguments);
      at = end;
    }
  }
  return text;
}

} // namespace ptx
