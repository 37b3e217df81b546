// From one middle to its seeds, with nothing in between stored in device memory.
//
// The tops that pass the r-z cuts are sorted into buckets by cot(theta). The bottoms then stream by in
// batches: each meets only the tops in the window of cot(theta) that scattering allows, and only in a screen
// that has no division. The screen passes every triplet, and the few bottoms that it leaves get the exact
// tests, the costly test of reach among them.
#pragma once

#include "finders/fused/neighbours.hpp"

namespace seeding::fused {

/// Doublets of one middle, with an array for each member.
struct doublet_list {
  float *u, *v, *cot_theta;
  index *hit;
};

/// A team's memory.
struct workspace {
  /// Beyond the capacity: for appending without a branch, and for reading a whole stride.
  static constexpr index spare = lone_team::stride;
  static constexpr index float_arrays = 7;
  static constexpr index index_arrays = 6;
  static std::size_t floats(index capacity) { return std::size_t{float_arrays} * (capacity + spare); }
  static std::size_t indices(index capacity) { return std::size_t{index_arrays} * (capacity + spare) + 1; }

  index capacity;
  doublet_list batch; ///< First the unsorted tops, and then each batch of bottoms.
  doublet_list tops;
  float *window; ///< For each of the batch, how far a partner's cot(theta) may differ.
  index *first;  ///< For each of the batch, the first bucket of that window.
  index *last;
  index *buckets;   ///< Where each starts among the tops.
  index *promising; ///< Those of the batch that pass the screen.
  index *shared;

  workspace(float *f, index *i, index room) : capacity(room) {
    const std::size_t n = capacity + spare;
    batch = {f, f + n, f + 2 * n, i};
    tops = {f + 3 * n, f + 4 * n, f + 5 * n, i + n};
    window = f + 6 * n;
    first = i + 2 * n;
    last = i + 3 * n;
    buckets = i + 4 * n;
    promising = i + 5 * n;
    shared = i + 6 * n;
  }
};

/// A bottom, as the screen needs it.
struct probe {
  float u, v, cot_theta, window;
};

template <class Team> class search {
public:
  search(const view &v, Team &team, const workspace &memory, const point &middle)
      : v_(v), c_(v.c), team_(team), memory_(memory), middle_(middle), slopes_(c_, middle),
        buckets_(0, 1, 1) {
    const float rounding = 1e-6F / c_.delta_r_min;
    const float curvature = 1.001F * sycl::rsqrt(c_.min_diameter2) + rounding;
    curvature2_limit_ = curvature * curvature;
    impact_slack_ = middle.r * (1e-6F + middle.r * rounding);
    angle_ = 1.001F * c_.sigma_scattering * sycl::sqrt(c_.max_angle2) + 1e-6F;
  }

  void run() {
    for_each_run(v_, middle_, slopes_, above, [&](index first, index end) { collect(first, end, above); });
    const index tops = team_.finish_list();
    if (tops > memory_.capacity)
      return postpone(tops);
    if (tops == 0)
      return;
    sort_tops(tops);

    shortlist best;
    index room = memory_.capacity;
    for_each_run(v_, middle_, slopes_, below, [&](index first, index end) {
      // Candidates are counted, not bottoms, since only their number is known without a barrier.
      while (first < end) {
        const index taken = sycl::min(end - first, room);
        collect(first, first + taken, below);
        first += taken;
        room -= taken;
        if (room == 0) {
          try_bottoms(team_.finish_list(), best);
          room = memory_.capacity;
        }
      }
    });
    try_bottoms(team_.finish_list(), best);
    choose_among(best);
  }

private:
  void collect(index first, index end, float side) {
    share(team_, first, end, [&](index entry) {
      team_.append(points_at_collisions(c_, middle_, v_.r[entry], v_.z[entry], side), [&](index place) {
        memory_.batch.hit[sycl::min(place, memory_.capacity)] = v_.hit[entry];
      });
    });
  }

  void postpone(index tops) const {
    if (team_.lane() != 0)
      return;
    v_.crowded[sycl_device::add(&v_.progress->crowded, index{1})] = middle_.hit;
    sycl_device::atomic(&v_.progress->most_tops).fetch_max(tops);
  }

  /// Sets `window` to the error of each doublet's cot(theta). The error of a kink is at most the sum of two.
  void transform_batch(index size, float side) const {
    const doublet_list &batch = memory_.batch;
    // Fetching is a loop of its own, so that the arithmetic is vectorised.
    share(team_, 0, size, [&](index i) {
      const point &p = v_.points[batch.hit[i]];
      batch.u[i] = p.x;
      batch.v[i] = p.y;
      batch.cot_theta[i] = p.z;
    });
    share(team_, 0, size, [&](index i) {
      const doublet line = transform(middle_, {batch.u[i], batch.v[i], batch.cot_theta[i]}, {}, side);
      batch.u[i] = line.u;
      batch.v[i] = line.v;
      batch.cot_theta[i] = line.cot_theta;
      memory_.window[i] = 0;
    });
    if (v_.variances)
      share(team_, 0, size, [&](index i) {
        memory_.window[i] = 1.01F * sycl::sqrt(transform(middle_, v_.points[batch.hit[i]], side).error);
      });
  }

  void sort_tops(index count) {
    const doublet_list &batch = memory_.batch;
    const doublet_list &tops = memory_.tops;
    transform_batch(count, above);
    if (v_.variances) {
      share(team_, 0, count, [&](index i) { top_error_ = sycl::max(top_error_, memory_.window[i]); });
      top_error_ = team_.max(top_error_);
    }
    buckets_ = axis(slopes_.low, slopes_.high, count);
    share(team_, 0, count + 1, [&](index bucket) { memory_.buckets[bucket] = 0; });
    team_.sync();
    share(team_, 0, count, [&](index i) { memory_.first[i] = buckets_.cell(batch.cot_theta[i]); });
    share(team_, 0, count, [&](index i) { team_.add(memory_.buckets[memory_.first[i]], 1); });
    team_.sync();
    team_.accumulate(memory_.buckets, count + 1, 0);
    share(team_, 0, count, [&](index i) {
      const index place = team_.add(memory_.buckets[memory_.first[i]], ~index{0}) - 1;
      tops.u[place] = batch.u[i];
      tops.v[place] = batch.v[i];
      tops.cot_theta[place] = batch.cot_theta[i];
      tops.hit[place] = batch.hit[i];
    });
    // No window includes these.
    share(team_, count, count + Team::stride,
          [&](index i) { tops.u[i] = tops.v[i] = tops.cot_theta[i] = INFINITY; });
    team_.sync();
  }

  /// The cuts on the kink, the curvature and the impact parameter, multiplied through by their denominators.
  bool passes_screen(const probe &bottom, std::size_t top) const {
    const float du = memory_.tops.u[top] - bottom.u;
    const float dv = memory_.tops.v[top] - bottom.v;
    const float offset = bottom.v * du - bottom.u * dv;
    const bool straight = sycl::fabs(memory_.tops.cot_theta[top] - bottom.cot_theta) <= bottom.window;
    const bool stiff = offset * offset <= curvature2_limit_ * (du * du + dv * dv);
    const bool central =
        sycl::fabs(dv - offset * middle_.r) * middle_.r <=
        (1.001F * c_.impact_max + impact_slack_) * sycl::fabs(du) + impact_slack_ * sycl::fabs(dv);
    return straight & stiff & central;
  }

  probe probe_of(index i) const {
    return {memory_.batch.u[i], memory_.batch.v[i], memory_.batch.cot_theta[i], memory_.window[i]};
  }

  bool is_promising(index i) const {
    const probe bottom = probe_of(i);
    const index end = memory_.buckets[memory_.last[i] + 1];
    std::size_t top = memory_.buckets[memory_.first[i]];
    int passed = 0;
    do {
      for (index k = 0; k < Team::stride; ++k)
        passed |= passes_screen(bottom, top + k);
      top += Team::stride;
    } while (top < end);
    return passed != 0;
  }

  void try_bottoms(index size, shortlist &best) {
    transform_batch(size, below);
    share(team_, 0, size, [&](index i) {
      const float cot_theta = memory_.batch.cot_theta[i];
      const float window = memory_.window[i] += top_error_ + angle_ * sycl::sqrt(1 + cot_theta * cot_theta);
      memory_.first[i] = buckets_.cell(cot_theta - window);
      memory_.last[i] = buckets_.cell(cot_theta + window);
    });
    index *promising = memory_.promising;
    share(team_, 0, size,
          [&](index i) { team_.append(is_promising(i), [&](index place) { promising[place] = i; }); });
    share(team_, 0, team_.finish_list(), [&](index i) { try_bottom(promising[i], best); });
    team_.sync();
  }

  /// What the index and the screen have not tested.
  bool is_partner(const point &p) const {
    const int step = p.z_bin - middle_.z_bin;
    return step >= -c_.neighbours_below && step <= c_.neighbours_above && within_reach(c_, middle_, p);
  }

  template <class Visit> void for_each_triplet(index i, const doublet &line, Visit visit) const {
    const probe bottom = probe_of(i);
    const index end = memory_.buckets[memory_.last[i] + 1];
    for (index t = memory_.buckets[memory_.first[i]]; t < end; ++t) {
      if (!passes_screen(bottom, t))
        continue;
      const point &top = v_.points[memory_.tops.hit[t]];
      if (circle fit; is_triplet(c_, middle_, line, transform(middle_, top, above), fit) && is_partner(top))
        visit(triplet{fit, top.r, top.hit});
    }
  }

  /// Triplets are remembered if there are few, and otherwise found again whenever they are needed.
  void try_bottom(index i, shortlist &best) const {
    constexpr index memory = 32;
    const point &bottom = v_.points[memory_.batch.hit[i]];
    const doublet line = transform(middle_, bottom, below);
    triplet group[memory];
    index count = 0;
    for_each_triplet(i, line, [&](const triplet &found) { group[count++ % memory] = found; });
    if (count == 0 || !is_partner(bottom))
      return;
    const auto weigh = [&](auto for_each) {
      for_each([&](const triplet &subject) {
        const float weight =
            count == 1 ? subject.fit.weight : confirmed_weight(c_, v_.points, middle_, subject, for_each);
        if (candidate made; make_candidate(c_, bottom, v_.points[subject.top], weight, made))
          best.offer(c_, made);
      });
    };
    if (count > memory)
      return weigh([&](auto visit) { for_each_triplet(i, line, visit); });
    weigh([&](auto visit) {
      for (index k = 0; k < count; ++k)
        visit(group[k]);
    });
  }

  /// Whether this member's candidate outranks those of the others. Ties in weight are rare.
  bool is_best(bool present, const candidate &own) const {
    present &= own.weight == team_.max(present ? own.weight : -INFINITY);
    if (team_.sum(present) <= 1)
      return present;
    present &= own.tie_break == team_.max(present ? own.tie_break : -INFINITY);
    present &= own.bottom == team_.min(present ? own.bottom : most_hits);
    return present; // One member has all the triplets of a bottom.
  }

  /// Merges the members' shortlists.
  void choose_among(const shortlist &own) const {
    const int count = sycl::min(static_cast<int>(team_.sum(own.size)), c_.seeds_per_middle);
    candidate *merged = v_.chosen_for(middle_.hit);
    for (int rank = 0, next = 0; rank < count; ++rank)
      if (is_best(next < own.size, next < own.size ? own.best[next] : candidate{}))
        merged[rank] = own.best[next++];
    team_.sync();
    if (team_.lane() == 0)
      choose<sycl_device>(v_, middle_.hit, merged, count);
  }

  const view &v_;
  const constants &c_;
  Team &team_;
  const workspace &memory_;
  point middle_;
  slope_range slopes_;
  axis buckets_;
  float angle_, curvature2_limit_, impact_slack_;
  float top_error_ = 0;
};

} // namespace seeding::fused
