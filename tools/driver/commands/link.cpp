#include "driver/commands/link.hpp"

#include "common/process.hpp"
#include "common/response_file.hpp"
#include "driver/commands/command.hpp"

#include <cstring>
#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

namespace falx::tools {
namespace {

bool has_section(const fs::path &program, std::string_view name) {
  std::error_code missing;
  const int file = fs::is_regular_file(program, missing) ? open(program.c_str(), O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0)
    return false;
  const auto read_at = [&](auto &object, std::uint64_t offset) {
    return pread(file, &object, sizeof object, offset) > 0;
  };
  Elf64_Ehdr header = {};
  Elf64_Shdr names = {}, section = {};
  bool found = false;
  if (read_at(header, 0) && std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
      read_at(names, header.e_shoff + header.e_shstrndx * sizeof names))
    for (unsigned i = 0; !found && i < header.e_shnum; ++i) {
      char text[32] = {};
      found = read_at(section, header.e_shoff + i * sizeof section) &&
              read_at(text, names.sh_offset + section.sh_name) &&
              name == std::string_view(text, strnlen(text, sizeof text));
    }
  close(file);
  return found;
}

} // namespace

int link(words command, const request &asked, const toolchain &tools) {
  const words outputs = asked.subjects(argument::role::output);
  const std::string program = outputs.empty() ? "a.out" : outputs.back();
  int status = run(shorten(command));
  if (status != 0 || tools.chosen_flow != flow::compiler || asked.has_flag("-r -###") ||
      !has_section(program, "falx_open"))
    return status;

  const std::string finished = program + ".falx.o";
  status = run(finishing_command(asked, tools, program, finished));
  if (status == 0) {
    // Sources on the command line are compiled again, and have already had their say.
    append(command, {"-w", "-x", "none", finished});
    std::ranges::replace(command, std::string("-falx-report=true"), std::string("-falx-report=false"));
    status = run(shorten(command));
  }
  fs::remove(finished);
  if (status != 0)
    fs::remove(program); // A build tool would take it for a good one.
  return status;
}

} // namespace falx::tools
