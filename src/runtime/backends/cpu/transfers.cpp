#include "backends/cpu/transfers.hpp"

#include <cstring>

namespace falx::runtime::cpu {
namespace {

/// What one thread moves in about `tiny_ticks`.
constexpr std::size_t tiny_bytes = std::size_t{64} << 10;

/// Over the bytes of all rows, in order.
struct copy_body {
  std::byte *to;
  std::size_t to_pitch;
  const std::byte *from;
  std::size_t from_pitch;
  std::size_t row_bytes;

  void operator()(const void * /*data*/, std::uint64_t first, std::uint64_t last) const {
    for (std::size_t row = first / row_bytes, x = first % row_bytes; first < last; ++row, x = 0) {
      const std::size_t bytes = std::min(row_bytes - x, last - first);
      std::memmove(to + row * to_pitch + x, from + row * from_pitch + x, bytes);
      first += bytes;
    }
  }
};

/// Over the repetitions of the pattern.
struct fill_body {
  std::byte *to;
  std::size_t pattern_bytes;

  void operator()(const void *data, std::uint64_t first, std::uint64_t last) const {
    const auto *pattern = static_cast<const unsigned char *>(data);
    std::byte *const start = to + first * pattern_bytes;
    const std::size_t bytes = (last - first) * pattern_bytes;
    if (std::memcmp(pattern, pattern + 1, pattern_bytes - 1) == 0) {
      std::memset(start, pattern[0], bytes);
      return;
    }
    // Doubles what is there, up to a block that stays in the first-level cache.
    std::memcpy(start, pattern, pattern_bytes);
    for (std::size_t done = pattern_bytes, block = done; done < bytes;) {
      std::memcpy(start + done, start, std::min(block, bytes - done));
      done += block;
      if (block < 8192)
        block = done;
    }
  }
};

template <class Body> task transfer(const Body &body, std::size_t count, std::size_t bytes_each) {
  task work(body, count);
  work.grain = std::max<std::size_t>(tiny_bytes / bytes_each, 1);
  work.tiny = count * bytes_each <= tiny_bytes;
  return work;
}

} // namespace

task copy_task(void *to, std::size_t to_pitch, const void *from, std::size_t from_pitch,
               std::size_t row_bytes, std::size_t rows) {
  return transfer(copy_body{static_cast<std::byte *>(to), to_pitch, static_cast<const std::byte *>(from),
                            from_pitch, row_bytes},
                  row_bytes * rows, 1);
}

task fill_task(void *to, const void *pattern, std::size_t pattern_bytes, std::size_t count) {
  task work = transfer(fill_body{static_cast<std::byte *>(to), pattern_bytes}, count, pattern_bytes);
  work.data = pattern;
  work.data_bytes = pattern_bytes;
  return work;
}

} // namespace falx::runtime::cpu
