#include "driver/request/launcher.hpp"

#include "common/response_file.hpp"

#include <stdexcept>

namespace falx::tools {
namespace {

/// CMake also names the header itself, which is then read as text.
void drop_precompiled_header(words &arguments) {
  constexpr std::string_view flag[] = {"-Xclang", "-include-pch", "-Xclang"};
  const auto found = std::ranges::search(arguments, flag);
  if (found.end() != arguments.end())
    arguments.erase(found.begin(), found.end() + 1);
}

} // namespace

invocation read_invocation(const words &command_line) {
  const auto separator = std::ranges::find(command_line, "--falx-launch");
  if (separator == command_line.end())
    return {expand_response_files(command_line), {}, true};
  const words original(separator + 1, command_line.end());
  if (original.empty())
    throw std::runtime_error("'--falx-launch' needs a compiler's command after it");

  words arguments = expand_response_files({original.begin() + 1, original.end()});
  append(arguments, {command_line.begin(), separator});
  const bool whole_target = std::erase(arguments, "-DFALX_SYCL_TARGET") != 0;
  const bool this_source = std::erase(arguments, "-DFALX_SYCL_SOURCE") != 0;
  if (this_source && !whole_target) // The project's compiler made the target's header, for another flow.
    drop_precompiled_header(arguments);
  return {arguments, original, whole_target || this_source};
}

} // namespace falx::tools
