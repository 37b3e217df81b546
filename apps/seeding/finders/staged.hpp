// The staged mode: a kernel for each step, with every doublet and triplet stored in device memory. A counting
// kernel reserves room by atomic addition, the host allocates the total, and a second kernel fills it.
//
// Nothing here is SYCL's, so that the CUDA twin runs the very same steps.
#pragma once

#include "finders/device_finder.hpp"

#include <limits>
#include <stdexcept>

namespace seeding::staged {

/// Wide enough never to wrap, and a type that CUDA can add atomically.
using total = unsigned long long;

struct totals {
  total unbinned, bottoms, tops, triplets;
};

struct extent {
  index first, count;
  SEEDING_HD index end() const { return first + count; }
};

struct partners {
  extent bottoms, tops;
};

struct bottom_doublet {
  index middle, hit;
  extent triplets;
};

struct top_doublet {
  doublet line;
  index hit;
};

struct stored_triplet {
  triplet found;
  index bottom; ///< Of the doublet.
};

struct view : event_view {
  totals *sums = nullptr;
  index bin_capacity = 0;
  index *bin_sizes = nullptr;
  point *bins = nullptr;
  partners *of_middle = nullptr;
  bottom_doublet *bottoms = nullptr;
  top_doublet *tops = nullptr;
  stored_triplet *triplets = nullptr;
  float *weights = nullptr;
};

template <class Device> SEEDING_HD extent reserve(total &sum, index count) {
  return {count == 0 ? 0 : static_cast<index>(Device::add(&sum, total{count})), count};
}

template <class Device> SEEDING_HD void bin_point(const view &v, index hit) {
  const point p = v.points[hit] = make_point(v.c, v.hits, v.variances, hit);
  if (!p.valid())
    return;
  const std::size_t bin = p.phi_bin + v.c.phi_bins * p.z_bin;
  if (const index place = Device::add(v.bin_sizes + bin, index{1}); place < v.bin_capacity)
    v.bins[bin * v.bin_capacity + place] = p;
  else
    Device::add(&v.sums->unbinned, total{1});
}

template <class Visit> SEEDING_HD void for_each_doublet(const view &v, const point &middle, Visit visit) {
  for_each_neighbour_bin(v.c, middle, [&](std::size_t bin) {
    const index size = v.bin_sizes[bin];
    for (index i = 0; i < size; ++i) {
      const point &p = v.bins[bin * v.bin_capacity + i];
      if (const float side = p.r < middle.r ? below : above; is_doublet(v.c, middle, p, side))
        visit(p, side);
    }
  });
}

template <class Device> SEEDING_HD void count_doublets(const view &v, index hit) {
  index bottoms = 0;
  index tops = 0;
  if (const point middle = v.points[hit]; middle.valid())
    for_each_doublet(v, middle, [&](const point &, float side) {
      bottoms += side == below;
      tops += side == above;
    });
  v.of_middle[hit] = bottoms == 0 || tops == 0 ? partners{}
                                               : partners{reserve<Device>(v.sums->bottoms, bottoms),
                                                          reserve<Device>(v.sums->tops, tops)};
}

SEEDING_HD inline void find_doublets(const view &v, index hit) {
  partners next = v.of_middle[hit];
  if (next.tops.count == 0)
    return;
  const point middle = v.points[hit];
  for_each_doublet(v, middle, [&](const point &p, float side) {
    if (side == below)
      v.bottoms[next.bottoms.first++] = {hit, p.hit, {}};
    else
      v.tops[next.tops.first++] = {transform(middle, p, above), p.hit};
  });
}

template <class Visit>
SEEDING_HD void for_each_triplet(const view &v, const bottom_doublet &bottom, Visit visit) {
  const point middle = v.points[bottom.middle];
  const doublet line = transform(middle, v.points[bottom.hit], below);
  const extent tops = v.of_middle[bottom.middle].tops;
  for (index i = tops.first; i < tops.end(); ++i)
    if (circle fit; is_triplet(v.c, middle, line, v.tops[i].line, fit))
      visit(fit, v.tops[i].hit);
}

template <class Device> SEEDING_HD void count_triplets(const view &v, index bottom) {
  index count = 0;
  for_each_triplet(v, v.bottoms[bottom], [&](circle, index) { ++count; });
  v.bottoms[bottom].triplets = reserve<Device>(v.sums->triplets, count);
}

SEEDING_HD inline void find_triplets(const view &v, index bottom) {
  if (extent next = v.bottoms[bottom].triplets; next.count != 0)
    for_each_triplet(v, v.bottoms[bottom], [&](circle fit, index top) {
      v.triplets[next.first++] = {{fit, v.points[top].r, top}, bottom};
    });
}

SEEDING_HD inline void update_weight(const view &v, index i) {
  const stored_triplet subject = v.triplets[i];
  const bottom_doublet bottom = v.bottoms[subject.bottom];
  v.weights[i] = confirmed_weight(v.c, v.points, v.points[bottom.middle], subject.found, [&](auto visit) {
    for (index other = bottom.triplets.first; other < bottom.triplets.end(); ++other)
      visit(v.triplets[other].found);
  });
}

template <class Device> SEEDING_HD void select_seeds(const view &v, index middle) {
  shortlist list;
  const extent bottoms = v.of_middle[middle].bottoms;
  for (index b = bottoms.first; b < bottoms.end(); ++b) {
    const bottom_doublet bottom = v.bottoms[b];
    for (index i = bottom.triplets.first; i < bottom.triplets.end(); ++i)
      if (candidate made;
          make_candidate(v.c, v.points[bottom.hit], v.points[v.triplets[i].found.top], v.weights[i], made))
        list.offer(v.c, made);
  }
  choose<Device>(v, middle, list.best, list.size);
}

template <class Device> class pipeline final : public device_finder<Device> {
public:
  using device_finder<Device>::device_finder;

private:
  template <class T> using array = device_array<Device, T>;

  template <auto Step> void step(const char *name, index count, const view &v) {
    if (count != 0)
      this->device().template launch<Step>(count, v);
    this->lap(name);
  }

  static index checked(total count, const char *what) {
    if (count > std::numeric_limits<index>::max() / 2)
      throw std::runtime_error("this event has " + std::to_string(count) + " " + what +
                               ", too many to store; use fused mode");
    return static_cast<index>(count);
  }

  /// Bins have one size, which doubles until no point is left out.
  void fill_bins(view &v) {
    const std::size_t bins = v.c.phi_bins * v.c.z_bins;
    for (v.bin_capacity = static_cast<index>(2 * v.tally.hits / bins + 16);; v.bin_capacity *= 2) {
      v.sums = sums_.zeroed(1);
      v.bin_sizes = bin_sizes_.zeroed(bins);
      v.bins = bins_.reserve(bins * v.bin_capacity);
      step<bin_point<Device>>("binning", v.tally.hits, v);
      if (this->fetch(v.sums).unbinned == 0)
        return;
    }
  }

  index choose_seeds(const event_view &uploaded) override {
    view v = {uploaded};
    const index hits = v.tally.hits;
    fill_bins(v);

    v.of_middle = of_middle_.reserve(hits);
    step<count_doublets<Device>>("doublet counting", hits, v);
    const totals doublets = this->fetch(v.sums);
    const index bottoms = checked(doublets.bottoms, "bottom doublets");
    v.bottoms = bottoms_.reserve(bottoms);
    v.tops = tops_.reserve(checked(doublets.tops, "top doublets"));
    step<find_doublets>("doublet finding", hits, v);

    step<count_triplets<Device>>("triplet counting", bottoms, v);
    const index triplets = checked(this->fetch(v.sums).triplets, "triplets");
    v.triplets = triplets_.reserve(triplets);
    v.weights = weights_.reserve(triplets);
    step<find_triplets>("triplet finding", bottoms, v);
    step<update_weight>("weight updating", triplets, v);
    step<select_seeds<Device>>("seed selecting", hits, v);
    return this->fetch(v.tally.total());
  }

  array<totals> sums_{this->device()};
  array<index> bin_sizes_{this->device()};
  array<point> bins_{this->device()};
  array<partners> of_middle_{this->device()};
  array<bottom_doublet> bottoms_{this->device()};
  array<top_doublet> tops_{this->device()};
  array<stored_triplet> triplets_{this->device()};
  array<float> weights_{this->device()};
};

} // namespace seeding::staged
