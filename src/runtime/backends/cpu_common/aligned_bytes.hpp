// A block of uninitialised memory that is kept and reused, and only ever grows.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace falx::runtime::cpu {

/// For failures in the middle of a kernel, which no exception can leave.
[[noreturn]] inline void out_of_memory(const char *what, std::size_t bytes) {
  std::fprintf(
      stderr,
      "falx: cannot allocate %zu bytes for %s; try fewer threads (FALX_THREADS) or smaller work-groups\n",
      bytes, what);
  std::abort();
}

class aligned_bytes {
public:
  /// Growing loses the contents.
  std::byte *reserve(std::size_t bytes, std::size_t alignment = 128) noexcept {
    if (bytes > size_) {
      void *start = nullptr;
      if (posix_memalign(&start, std::max<std::size_t>(alignment, 128), bytes) != 0)
        out_of_memory("a kernel's working memory", bytes);
      start_.reset(static_cast<std::byte *>(start));
      size_ = bytes;
    }
    return data();
  }

  std::byte *data() const noexcept { return start_.get(); }
  std::size_t size() const noexcept { return size_; }
  bool contains(const void *pointer) const noexcept { return pointer >= data() && pointer < data() + size_; }

private:
  struct release {
    void operator()(std::byte *start) const noexcept { std::free(start); }
  };
  std::unique_ptr<std::byte, release> start_;
  std::size_t size_ = 0;
};

} // namespace falx::runtime::cpu
