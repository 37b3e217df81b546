#include "common/response_file.hpp"

#include "common/files.hpp"
#include "common/libiberty.hpp"

#include <cerrno>
#include <memory>
#include <system_error>
#include <unistd.h>

namespace falx::tools {

words split_quoted(const std::string &text) {
  if (text.find_first_not_of(" \t\n\v\f\r") == text.npos) // libiberty would give one empty word.
    return {};
  const std::unique_ptr<char *, void (*)(char **)> array(buildargv(text.c_str()), freeargv);
  return {array.get(), array.get() + countargv(array.get())};
}

words expand_response_files(const words &command_line) {
  words line = {program_invocation_short_name}; // libiberty's messages begin with it.
  append(line, command_line);
  std::vector<char *> original = argument_array(line);
  int count = static_cast<int>(line.size());
  char **array = original.data();
  expandargv(&count, &array);

  words expanded;
  for (int i = 1; i < count; ++i)
    expanded.push_back(after(byte_order_mark, array[i]).value_or(array[i]));
  if (array != original.data())
    freeargv(array);
  return expanded;
}

words shorten(const words &command) {
  if (join(command, " ").size() < static_cast<std::size_t>(sysconf(_SC_ARG_MAX)) / 4)
    return command;
  const fs::path file = memory_file();
  std::FILE *stream = std::fopen(file.c_str(), "w");
  if (!stream || (writeargv(argument_array(command).data() + 1, stream) | std::fclose(stream)) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write a response file");
  return {command[0], "@" + file.string()};
}

} // namespace falx::tools
