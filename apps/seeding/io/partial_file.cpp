#include "io/partial_file.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace seeding {

/// Entries are never freed, since a signal's handler may be reading them on another thread.
struct partial_file::entry {
  const std::string path;
  entry *next;
  std::atomic<bool> in_use = true;

  static inline std::atomic<entry *> newest;
};

partial_file::partial_file(const std::string &path) : entry_(new entry{path, entry::newest}) {
  while (!entry::newest.compare_exchange_weak(entry_->next, entry_)) {
  }
}

partial_file::~partial_file() {
  unlink(path());
  entry_->in_use = false;
}

const char *partial_file::path() const { return entry_->path.c_str(); }

void partial_file::remove_all_on_signals() {
  const auto remove_and_stop = [](int number) {
    for (const entry *each = entry::newest; each; each = each->next)
      if (each->in_use)
        unlink(each->path.c_str());
    std::signal(number, SIG_DFL);
    std::raise(number);
  };
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGXFSZ})
    if (std::signal(number, remove_and_stop) == SIG_IGN) // As under nohup.
      std::signal(number, SIG_IGN);
}

} // namespace seeding
