// Weighs the triplets of a middle, and chooses its seeds among them.
#pragma once

#include "algorithm/cuts.hpp"

namespace seeding {

/// One of the triplets that share a bottom and a middle.
struct triplet {
  circle fit;
  float top_r;
  index top;
};

/// The triplets that have confirmed one triplet so far.
class confirmations {
public:
  SEEDING_HD explicit confirmations(const triplet &subject)
      : subject_(subject), weight_(subject.fit.weight) {}

  SEEDING_HD bool complete(const constants &c) const { return count_ >= c.confirmations; }
  SEEDING_HD float weight() const { return weight_; }

  SEEDING_HD bool accepts(const constants &c, const triplet &other) const {
    if (other.top == subject_.top || std::fabs(subject_.top_r - other.top_r) < c.confirm_delta_r ||
        other.fit.curvature < subject_.fit.curvature - c.curvature_tolerance ||
        other.fit.curvature > subject_.fit.curvature + c.curvature_tolerance)
      return false;
    for (int i = 0; i < count_; ++i)
      if (std::fabs(radii_[i] - other.top_r) < c.confirm_delta_r)
        return false;
    return true;
  }

  SEEDING_HD void add(const constants &c, float top_r) {
    radii_[count_++] = top_r;
    weight_ += c.confirm_weight;
  }

private:
  triplet subject_;
  float weight_;
  int count_ = 0;
  float radii_[most_confirmations];
};

/// Confirms `subject` as a visit in scan order would, though `for_each_triplet` may have any order: each
/// round finds the earliest triplet that is still acceptable.
template <class ForEach>
SEEDING_HD float confirmed_weight(const constants &c, const point *points, const point &middle,
                                  const triplet &subject, ForEach for_each_triplet) {
  constexpr std::uint64_t none = ~std::uint64_t{0};
  confirmations found(subject);
  for (std::uint64_t start = 0; !found.complete(c);) {
    std::uint64_t earliest = none;
    float top_r = 0;
    for_each_triplet([&](const triplet &other) {
      if (!found.accepts(c, other))
        return;
      if (const std::uint64_t rank = scan_rank(c, middle, points[other.top]);
          rank >= start && rank < earliest) {
        earliest = rank;
        top_r = other.top_r;
      }
    });
    if (earliest == none)
      break;
    found.add(c, top_r);
    start = earliest + 1;
  }
  return found.weight();
}

struct candidate {
  float weight;
  float tie_break;
  index bottom, top;
};

/// Adds the radial bonus to a confirmed weight. Returns false if the triplet is discarded.
SEEDING_HD inline bool make_candidate(const constants &c, const point &b, const point &t, float weight,
                                      candidate &made) {
  const bool outer = b.r > c.outer_bottom_r;
  weight += t.r < c.inner_top_r ? c.inner_top_weight : outer ? c.outer_bottom_weight : 0;
  made = {weight, b.y * b.y + b.z * b.z + t.y * t.y + t.z * t.z, b.hit, t.hit};
  return !(outer && weight < c.outer_bottom_min_weight);
}

/// A total order, so that the result does not depend on the order in which triplets are found.
SEEDING_HD inline bool outranks(const candidate &a, const candidate &b) {
  if (a.weight != b.weight)
    return a.weight > b.weight;
  if (a.tie_break != b.tie_break)
    return a.tie_break > b.tie_break;
  return a.bottom != b.bottom ? a.bottom < b.bottom : a.top < b.top;
}

SEEDING_HD inline bool becomes_seed(const constants &c, int rank, float weight, float bottom_r) {
  return rank == 0 || weight > c.keep_weight || bottom_r > c.keep_r;
}

/// The best candidates offered so far, in order.
struct shortlist {
  int size = 0;
  candidate best[most_seeds_per_middle];

  SEEDING_HD void offer(const constants &c, const candidate &offered) {
    if (size == c.seeds_per_middle && !outranks(offered, best[size - 1]))
      return;
    int place = size < c.seeds_per_middle ? size++ : size - 1;
    for (; place > 0 && outranks(offered, best[place - 1]); --place)
      best[place] = best[place - 1];
    best[place] = offered;
  }
};

} // namespace seeding
