// Preloaded into every process of a build, so it finds a compiler that is started by its full path too.
// It uses only the C library: a compiler may bring a C++ library of its own.
#include "migrate/recorder/records.hpp"

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fnmatch.h>
#include <unistd.h>

namespace {

bool is_compiler(const char *program) {
  const char *slash = std::strrchr(program, '/');
  return fnmatch("?(*-)@(nvcc|gcc|g++|cc|c++|clang|clang++)?(-+([0-9.]))", slash ? slash + 1 : program,
                 FNM_EXTMATCH) == 0;
}

/// glibc passes a constructor the arguments of `main`.
__attribute__((constructor)) void record(int count, char **words) {
  const char *folder = std::getenv(falx::migrate::records_variable);
  char name[PATH_MAX], directory[PATH_MAX];
  if (!folder || count == 0 || !is_compiler(words[0]) || !getcwd(directory, sizeof directory))
    return;
  std::snprintf(name, sizeof name, "%s/XXXXXX", folder);
  if (std::FILE *file = fdopen(mkstemp(name), "w")) {
    for (int i = -1; i < count; ++i)
      std::fprintf(file, "%s%c", i < 0 ? directory : words[i], 0);
    std::fclose(file);
  }
  unsetenv(falx::migrate::records_variable); // nvcc runs g++ on files of its own.
}

} // namespace
