#include "support/tool.hpp"

#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

using namespace llvm;

namespace falx::compiler {
namespace {

SmallString<128> temporary_file(StringRef extension) {
  SmallString<128> path;
  if (const std::error_code error = sys::fs::createTemporaryFile("falx", extension, path))
    reportFatalUsageError("cannot make a temporary file: " + Twine(error.message()));
  return path;
}

std::string contents_of(const Twine &path) {
  const auto buffer = MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : std::string();
}

} // namespace

std::string run_tool(StringRef program, ArrayRef<StringRef> flags, StringRef input, StringRef extension) {
  const SmallString<128> source = temporary_file(extension), output = temporary_file("out"),
                         log = temporary_file("log");
  const FileRemover remove_source(source), remove_output(output), remove_log(log);
  std::error_code error;
  raw_fd_ostream(source, error) << input;

  SmallVector<StringRef> command{program};
  append_range(command, flags);
  command.append({source, "-o", output});
  std::string problem;
  if (sys::ExecuteAndWait(program, command, std::nullopt, {std::nullopt, log, log}, 0, 0, &problem) != 0)
    reportFatalInternalError(program + " failed; --falx-keep=DIR saves the kernel's code: " + problem +
                             contents_of(log));
  return contents_of(output);
}

} // namespace falx::compiler
