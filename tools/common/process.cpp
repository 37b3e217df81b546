#include "common/process.hpp"

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace falx::tools {
namespace {

[[noreturn]] void fail(int error, const std::string &what) {
  throw std::system_error(error, std::generic_category(), what);
}

std::vector<char *> argument_array(const words &command) {
  std::vector<char *> array;
  array.reserve(command.size() + 1);
  for (const std::string &word : command)
    array.push_back(const_cast<char *>(word.c_str()));
  array.push_back(nullptr);
  return array;
}

/// Both output streams go to `output`, unless that is negative.
pid_t start(const words &command, int output) {
  std::fflush(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output >= 0)
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
      posix_spawn_file_actions_adddup2(&actions, output, stream);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, command[0].c_str(), &actions, nullptr, argument_array(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    fail(error, "cannot run '" + command[0] + "'");
  return child;
}

int wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR)
      fail(errno, "cannot wait for a program");
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/// Closes `descriptor`. Gives nothing if reading fails.
std::optional<std::string> read_all(int descriptor) {
  std::string text;
  char block[1 << 16];
  ssize_t count = 0;
  while ((count = read(descriptor, block, sizeof block)) > 0 || (count < 0 && errno == EINTR))
    text.append(block, std::max<ssize_t>(count, 0));
  close(descriptor);
  return count == 0 ? std::optional(std::move(text)) : std::nullopt;
}

} // namespace

process_result capture(const words &command) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    fail(errno, "cannot make a pipe");
  const pid_t child = start(command, ends[1]);
  close(ends[1]);
  std::string output = read_all(ends[0]).value_or("");
  return {wait_for(child) == 0, std::move(output)};
}

int run(const words &command) { return wait_for(start(command, -1)); }

void become(const words &command) {
  std::fflush(nullptr);
  execvp(command[0].c_str(), argument_array(command).data());
  const int error = errno;
  fail(error, "cannot run '" + command[0] + "'");
}

temporary_folder::temporary_folder() {
  std::string name = std::filesystem::temp_directory_path() / "falx-XXXXXX";
  if (!mkdtemp(name.data()))
    throw std::runtime_error("cannot make the folder " + name + "; set TMPDIR to one that can be written");
  path_ = name;
}

temporary_folder::~temporary_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::optional<std::string> read_file(const std::filesystem::path &file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  return descriptor < 0 ? std::nullopt : read_all(descriptor);
}

void write_file(const std::filesystem::path &file, std::string_view text) {
  std::FILE *stream = std::fopen(file.c_str(), "wb");
  const bool written = stream && std::fwrite(text.data(), 1, text.size(), stream) == text.size();
  if (!stream || std::fclose(stream) != 0 || !written) {
    const int error = errno;
    fail(error, "cannot write '" + file.string() + "'");
  }
}

} // namespace falx::tools
