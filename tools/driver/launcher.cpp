#include "driver/launcher.hpp"

#include "common/process.hpp"
#include "driver/response_file.hpp"

#include <stdexcept>

namespace falx::tools {

words unwrap_launch(const words &command_line) {
  const auto separator = std::ranges::find(command_line, "--falx-launch");
  if (separator == command_line.end())
    return command_line;
  const words original(separator + 1, command_line.end());
  if (original.empty())
    throw std::runtime_error("'--falx-launch' needs a compiler's command after it");

  words arguments = expand_response_files({original.begin() + 1, original.end()});
  const bool marked = std::erase(arguments, "-DFALX_SYCL_SOURCE") != 0;
  if (!marked && std::ranges::count(arguments, "-c") != 0)
    become(original);
  // The project chose its warnings for another compiler.
  words unwrapped = {"-Wno-unknown-warning-option"};
  append(unwrapped, arguments);
  append(unwrapped, {command_line.begin(), separator});
  return unwrapped;
}

} // namespace falx::tools
