#include "common/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <memory>
#include <sys/mman.h>
#include <sys/stat.h>
#include <system_error>

namespace falx::tools {
namespace {

void write(const fs::path &file, const char *mode, std::string_view text) {
  std::FILE *stream = std::fopen(file.c_str(), mode);
  const bool written = stream && std::fwrite(text.data(), 1, text.size(), stream) == text.size();
  if (!stream || std::fclose(stream) != 0 || !written) {
    const int error = errno;
    throw std::system_error(error, std::generic_category(), "cannot write '" + file.string() + "'");
  }
}

} // namespace

std::optional<std::string> read_stream(std::FILE *stream) {
  std::string text;
  char block[1 << 16];
  while (stream && !std::feof(stream) && !std::ferror(stream))
    text.append(block, std::fread(block, 1, sizeof block, stream));
  return stream && !std::ferror(stream) ? std::optional(std::move(text)) : std::nullopt;
}

std::optional<std::string> read_file(const fs::path &file) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE *)> stream(std::fopen(file.c_str(), "rb"), std::fclose);
  return read_stream(stream.get());
}

std::string stamp_of(const fs::path &file) {
  struct stat status = {};
  stat(file.c_str(), &status);
  return std::to_string(status.st_size) + ":" + std::to_string(status.st_mtim.tv_sec) + "." +
         std::to_string(status.st_mtim.tv_nsec);
}

void write_file(const fs::path &file, std::string_view text) { write(file, "wb", text); }

void append_to_file(const fs::path &file, std::string_view text) { write(file, "ab", text); }

fs::path memory_file() { return "/proc/self/fd/" + std::to_string(memfd_create("falx", 0)); }

scratch_path::~scratch_path() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

scratch_path temporary_folder() {
  std::string name = fs::temp_directory_path() / "falx-XXXXXX";
  if (!mkdtemp(name.data()))
    throw std::runtime_error("cannot make the folder " + name + "; set TMPDIR to one that can be written");
  return scratch_path(name);
}

} // namespace falx::tools
