// Runs the CUDA toolkit's ptxas.
#include "targets/nvptx/steps.hpp"

#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

using namespace llvm;

namespace falx::compiler::nvptx {
namespace {

SmallString<128> temporary_file(StringRef extension) {
  SmallString<128> path;
  if (const std::error_code error = sys::fs::createTemporaryFile("falx", extension, path))
    reportFatalUsageError("cannot make a temporary file for ptxas: " + Twine(error.message()));
  return path;
}

std::string contents_of(const Twine &path) {
  const auto buffer = MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : std::string();
}

} // namespace

std::string assemble(StringRef ptx, unsigned architecture, StringRef ptxas) {
  const SmallString<128> source = temporary_file("ptx"), output = temporary_file("cubin"),
                         log = temporary_file("log");
  const FileRemover remove_source(source), remove_output(output), remove_log(log);
  std::error_code error;
  raw_fd_ostream(source, error) << ptx;

  const std::string flag = "-arch=sm_" + std::to_string(architecture);
  std::string problem;
  SmallVector<StringRef> command{ptxas, flag, source, "-o", output};
  if (ptx.contains("\t.loc\t"))
    command.push_back("-lineinfo");
  if (sys::ExecuteAndWait(ptxas, command, std::nullopt, {std::nullopt, log, log}, 0, 0, &problem) != 0)
    reportFatalInternalError(ptxas + " failed; --falx-keep=DIR saves its input: " + problem +
                             contents_of(log));
  return contents_of(output);
}

} // namespace falx::compiler::nvptx
