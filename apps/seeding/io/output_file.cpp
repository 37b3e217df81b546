#include "io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <stdexcept>
#include <utility>

namespace seeding {

output_file::output_file(std::string path) : path_(std::move(path)) {
  struct stat existing = {};
  const bool exists = stat(path_.c_str(), &existing) == 0;
  int descriptor = -1;
  if (path_ == "-" || path_ == "/dev/stdout") {
    descriptor = dup(STDOUT_FILENO);
  } else if (exists && !S_ISREG(existing.st_mode)) {
    descriptor = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    target_ = exists ? std::filesystem::canonical(path_).string() : path_;
    temporary_.emplace(target_ + ".partial-" + std::to_string(getpid()));
    descriptor = open(temporary_->path(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                      exists ? existing.st_mode & 0777 : 0666);
  }
  file_ = descriptor < 0 ? nullptr : gzdopen(descriptor, path_.ends_with(".gz") ? "wb1" : "wT");
  if (!file_)
    fail();
}

output_file::~output_file() {
  if (file_)
    gzclose(file_);
}

void output_file::fail() const {
  throw std::runtime_error("cannot write " + path_ + ": " + std::strerror(errno));
}

void output_file::write(std::string_view text) {
  if (gzfwrite(text.data(), 1, text.size(), file_) != text.size())
    fail();
}

void output_file::commit() {
  if (gzclose(std::exchange(file_, nullptr)) != Z_OK)
    fail();
  if (temporary_ && std::rename(temporary_->path(), target_.c_str()) != 0)
    fail();
  temporary_.reset();
}

} // namespace seeding
