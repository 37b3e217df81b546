#include "driver/toolchain/launcher.hpp"

#include "common/process.hpp"
#include "common/response_file.hpp"

#include <stdexcept>

namespace falx::tools {

invocation read_invocation(const words &command_line) {
  const auto separator = std::ranges::find(command_line, "--falx-launch");
  if (separator == command_line.end())
    return {expand_response_files(command_line), {}};
  const words original(separator + 1, command_line.end());
  if (original.empty())
    throw std::runtime_error("'--falx-launch' needs a compiler's command after it");

  // The project chose its warnings for another compiler.
  words arguments = {"-Wno-unknown-warning-option"};
  append(arguments, expand_response_files({original.begin() + 1, original.end()}));
  append(arguments, {command_line.begin(), separator});
  const bool marked = std::erase(arguments, "-DFALX_SYCL_SOURCE") != 0;
  return {arguments, marked ? words{} : original};
}

words with_openmp_runtime(words command, const std::filesystem::path &compiler) {
  const auto is_gnu_runtime = [](const std::string &word) {
    return word == "-lgomp" || word.ends_with("/libgomp.so");
  };
  if (std::ranges::count(command, "-fopenmp") == 0 && std::ranges::none_of(command, is_gnu_runtime))
    return command;
  const std::string runtime = split(capture({compiler, "-print-file-name=libomp.so"}).output, "\n").at(0);
  if (runtime.starts_with('/')) {
    std::erase_if(command, is_gnu_runtime);
    command.push_back(runtime);
  }
  return command;
}

} // namespace falx::tools
