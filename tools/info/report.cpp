#include "info/report.hpp"

#include <cstdio>

namespace falx::tools {
namespace {

std::string quoted(const std::string &text) {
  std::string result = "\"";
  for (const unsigned char c : text) {
    char piece[8];
    std::snprintf(piece, sizeof piece, c < ' ' ? "\\u%04x" : c == '"' || c == '\\' ? "\\%c" : "%c", c);
    result += piece;
  }
  return result + '"';
}

struct value_printer {
  bool json;

  std::string operator()(const std::string &text) const { return json ? quoted(text) : text; }
  std::string operator()(std::uint64_t number) const { return std::to_string(number); }
  template <class T> std::string operator()(const std::vector<T> &list) const {
    words items;
    for (const T &item : list)
      items.push_back((*this)(item));
    return json ? "[" + join(items, ", ") + "]" : join(items, " ");
  }
};

std::string text_lines(const section &facts) {
  constexpr std::size_t key_width = 22;
  std::string text;
  for (const auto &[key, value] : facts) {
    std::string label = join(split(key, "_"), " ");
    label.resize(std::max(key_width, label.size() + 1), ' ');
    text += "  " + label + std::visit(value_printer{false}, value) + "\n";
  }
  return text;
}

words json_members(const section &facts) {
  words members;
  for (const auto &[key, value] : facts)
    members.push_back(quoted(key) + ": " + std::visit(value_printer{true}, value));
  return members;
}

} // namespace

std::string as_text(const report &facts) {
  std::string text = "Falx\n" + text_lines(facts.setup);
  for (const section &device : facts.devices)
    text += "\nDevice\n" + text_lines(device);
  return text;
}

std::string as_json(const report &facts) {
  words devices;
  for (const section &device : facts.devices)
    devices.push_back("{\n    " + join(json_members(device), ",\n    ") + "\n  }");
  words members = json_members(facts.setup);
  members.push_back("\"devices\": [" + join(devices, ", ") + "]");
  return "{\n  " + join(members, ",\n  ") + "\n}\n";
}

} // namespace falx::tools
