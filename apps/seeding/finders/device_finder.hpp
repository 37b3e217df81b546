// What the modes that run on a device share: the upload, and the way from each middle's seeds to one ordered
// list on the host.
//
// A `Device` is an in-order queue, as `sycl_device` is. A step is a function of a view, which holds pointers
// to device memory, and of the index of its work-item.
#pragma once

#include "algorithm/estimate.hpp"
#include "algorithm/selection.hpp"
#include "finders/finder.hpp"

namespace seeding {

inline constexpr index step_group_size = 128;

/// Memory that only grows, and does not keep its contents when it does.
template <class Device, class T, bool OnHost = false> class device_array {
public:
  explicit device_array(Device &device) : device_(device) {}
  device_array(const device_array &) = delete;
  device_array &operator=(const device_array &) = delete;
  ~device_array() { release(); }

  T *reserve(std::size_t count) {
    if (count > capacity_) {
      release();
      const std::size_t wanted = count + count / 8; // The next event may be a little larger.
      data_ = static_cast<T *>(device_.allocate(wanted * sizeof(T), OnHost));
      capacity_ = wanted;
    }
    return data_;
  }

  T *zeroed(std::size_t count) {
    device_.zero(reserve(count), count * sizeof(T));
    return data_;
  }

  T *copy_of(const T *source, std::size_t count) {
    if (count == 0)
      return nullptr;
    device_.copy(reserve(count), source, count * sizeof(T));
    return data_;
  }

private:
  void release() {
    if (data_)
      device_.release(data_, capacity_ * sizeof(T), OnHost);
    data_ = nullptr;
    capacity_ = 0;
  }

  Device &device_;
  T *data_ = nullptr;
  std::size_t capacity_ = 0;
};

/// How many seeds each hit is the middle of, with sums over blocks of 32, 32^2, ... hits, from which any
/// work-item can find its place in the output without a scan.
struct seed_tally {
  static constexpr int levels = 6;
  static constexpr int radix_bits = 5;
  static_assert(most_hits >> (radix_bits * (levels - 1)) == 0, "the last level is the total");

  index *counts;
  index hits;

  SEEDING_HD index level_size(int level) const { return (hits >> (radix_bits * level)) + 1; }
  index size() const {
    index sum = 0;
    for (int level = 0; level < levels; ++level)
      sum += level_size(level);
    return sum;
  }
  index *total() const { return counts + size() - 1; }

  template <class Device> SEEDING_HD void add(index hit, index count) const {
    counts[hit] = count;
    index *row = counts;
    for (int level = 1; level < levels; ++level) {
      row += level_size(level - 1);
      Device::add(row + (hit >> (radix_bits * level)), count);
    }
  }

  SEEDING_HD index before(index hit) const {
    index sum = 0;
    const index *row = counts;
    for (int level = 0; level < levels; row += level_size(level++), hit >>= radix_bits)
      for (index i = hit >> radix_bits << radix_bits; i < hit; ++i)
        sum += row[i];
    return sum;
  }
};

struct event_view {
  constants c;
  const position *hits = nullptr;
  const variance *variances = nullptr;
  point *points = nullptr;
  candidate *chosen = nullptr; ///< `seeds_per_middle` places for each hit.
  seed_tally tally = {};
  seed *seeds = nullptr;

  SEEDING_HD candidate *chosen_for(index middle) const {
    return chosen + std::size_t{middle} * c.seeds_per_middle;
  }
};

/// Records the seeds among the `count` best candidates of a middle. `best` may be where they are recorded.
template <class Device>
SEEDING_HD void choose(const event_view &v, index middle, const candidate *best, int count) {
  index kept = 0;
  for (int rank = 0; rank < count; ++rank)
    if (becomes_seed(v.c, rank, best[rank].weight, v.points[best[rank].bottom].r))
      v.chosen_for(middle)[kept++] = best[rank];
  if (kept != 0)
    v.tally.add<Device>(middle, kept);
}

SEEDING_HD inline void order_seeds(const event_view &v, index middle) {
  const index count = v.tally.counts[middle];
  if (count == 0)
    return;
  seed *out = v.seeds + v.tally.before(middle);
  for (index rank = 0; rank < count; ++rank) {
    const candidate chosen = v.chosen_for(middle)[rank];
    out[rank] = {chosen.bottom, middle, chosen.top, chosen.weight, 0, {}};
  }
}

SEEDING_HD inline void estimate_parameters(const event_view &v, index i) {
  complete(v.c, v.points, v.seeds[i]);
}

template <class Device> class device_finder : public finder {
public:
  device_finder(const constants &c, unsigned gpu) : device_(gpu), event_{c} {}

  std::string device_name() const override { return device_.name(); }
  std::size_t device_bytes() const override { return device_.allocated(); }

protected:
  template <class T> using array = device_array<Device, T>;

  /// Fills `points`, calls `choose` for each middle that has candidates, and returns the number of seeds.
  virtual index choose_seeds(const event_view &uploaded) = 0;

  Device &device() { return device_; }

  void lap(const char *stage) {
    if (watch_) {
      device_.wait();
      watch_->lap(stage);
    }
  }

  /// Waits for a value.
  template <class T> T fetch(const T *source) {
    const std::byte *bytes = fetched_.copy_of(reinterpret_cast<const std::byte *>(source), sizeof(T));
    device_.wait();
    return *reinterpret_cast<const T *>(bytes);
  }

private:
  std::span<const seed> run(const event &input, stopwatch *watch) override {
    watch_ = watch;
    const auto hits = static_cast<index>(input.hits.size());
    event_.hits = hits_.copy_of(input.hits.data(), hits);
    event_.variances = variances_.copy_of(input.variances.data(), input.variances.size());
    event_.points = points_.reserve(hits);
    event_.chosen = chosen_.reserve(std::size_t{hits} * event_.c.seeds_per_middle);
    event_.tally.hits = hits;
    event_.tally.counts = counts_.zeroed(event_.tally.size());
    lap("upload");

    const index count = choose_seeds(event_);
    if (count == 0)
      return {};
    event_.seeds = seeds_.reserve(count);
    device_.template launch<order_seeds>(hits, event_);
    lap("ordering");
    device_.template launch<estimate_parameters>(count, event_);
    lap("parameter estimation");
    const seed *result = result_.copy_of(event_.seeds, count);
    device_.wait();
    lap("download");
    return {result, count};
  }

  Device device_;
  event_view event_;
  stopwatch *watch_ = nullptr;
  array<position> hits_{device_};
  array<variance> variances_{device_};
  array<point> points_{device_};
  array<candidate> chosen_{device_};
  array<index> counts_{device_};
  array<seed> seeds_{device_};
  device_array<Device, seed, true> result_{device_};
  device_array<Device, std::byte, true> fetched_{device_};
};

} // namespace seeding
