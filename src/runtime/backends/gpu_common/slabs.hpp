// Packs allocations of one round size into larger ones of the driver's.
//
// Core adds a byte to each allocation, so that a pointer just past one array never is a pointer to the next,
// and a launch can prove that its arrays are distinct. The driver would round 2 MiB and a byte up to 4 MiB. A
// slab pays for that rounding once for all its blocks. Each new slab holds as many blocks as are in use, so a
// program that has one such array wastes no more than the rounding.
#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <set>
#include <vector>

namespace falx::runtime::gpu {

class device;

class slabs {
public:
  /// The driver rounds to multiples of `granule`.
  slabs(device &owner, std::size_t granule);

  /// Null if the size gains nothing from a slab, or there is no room for one.
  void *take(std::size_t bytes);
  /// Whether the block was a slab's. An empty slab goes back to the driver at once.
  bool give(void *block, std::size_t bytes) noexcept;

private:
  struct slab {
    std::size_t blocks;
    std::vector<std::byte *> spare;
  };

  /// The slabs of one size of block, by their start.
  struct shelf {
    std::map<std::byte *, slab> all;
    std::set<std::byte *> with_room;
    std::size_t in_use = 0;
  };

  bool suits(std::size_t bytes) const;
  bool add_slab(shelf &to, std::size_t bytes);

  device &owner_;
  const std::size_t granule_;
  const bool is_enabled_;
  std::mutex mutex_;
  std::map<std::size_t, shelf> by_size_;
};

} // namespace falx::runtime::gpu
