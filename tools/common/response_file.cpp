#include "common/response_file.hpp"

#include "common/process.hpp"

#include <cctype>
#include <stdexcept>
#include <sys/mman.h>
#include <unistd.h>

namespace falx::tools {
namespace {

void expand(const words &line, int depth, words &into) {
  constexpr int deepest = 32;
  for (const std::string &word : line) {
    const auto text = word.starts_with('@') ? read_file(word.substr(1)) : std::nullopt;
    if (!text)
      into.push_back(word);
    else if (depth == deepest)
      throw std::runtime_error("the response file '" + word.substr(1) + "' includes itself");
    else
      expand(split_quoted(*text), depth + 1, into);
  }
}

} // namespace

words split_quoted(std::string_view text) {
  words found;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (!quote && std::isspace(static_cast<unsigned char>(c))) {
      in_word = false;
      continue;
    }
    if (!in_word)
      found.emplace_back();
    in_word = true;
    if (c == '\\' && i + 1 < text.size())
      found.back() += text[++i];
    else if (quote ? c == quote : c == '"' || c == '\'')
      quote = quote ? '\0' : c;
    else
      found.back() += c;
  }
  return found;
}

words expand_response_files(const words &command_line) {
  words expanded;
  expand(command_line, 0, expanded);
  return expanded;
}

words shorten(const words &command) {
  if (join(command, " ").size() < static_cast<std::size_t>(sysconf(_SC_ARG_MAX)) / 4)
    return command;
  std::string text;
  for (auto word = command.begin() + 1; word != command.end(); ++word) {
    text += '"';
    for (const char c : *word)
      text.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
    text += "\"\n";
  }
  const std::string file = "/proc/self/fd/" + std::to_string(memfd_create("arguments", 0));
  write_file(file, text);
  return {command[0], "@" + file};
}

} // namespace falx::tools
