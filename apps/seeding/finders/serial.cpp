// The algorithm as it is defined, in plain C++: the reference for the other modes.
#include "algorithm/estimate.hpp"
#include "algorithm/selection.hpp"
#include "finders/finder.hpp"

#include <algorithm>

namespace seeding {
namespace {

class serial_finder final : public finder {
public:
  explicit serial_finder(const constants &c) : c_(c) {}

  std::string device_name() const override { return "one host thread"; }
  std::size_t device_bytes() const override { return 0; }

private:
  struct partner {
    index hit;
    doublet line;
  };

  std::span<const seed> run(const event &input, stopwatch *watch) override {
    const auto lap = [&](const char *stage) {
      if (watch)
        watch->lap(stage);
    };
    fill_bins(input);
    lap("binning");
    seeds_.clear();
    for (const point &middle : points_)
      if (middle.valid())
        select(middle, candidates_of(middle));
    lap("seed finding");
    for (seed &s : seeds_)
      complete(c_, points_.data(), s);
    lap("parameter estimation");
    return seeds_;
  }

  void fill_bins(const event &input) {
    const variance *variances = input.variances.empty() ? nullptr : input.variances.data();
    points_.clear();
    bins_.assign(c_.phi_bins * c_.z_bins, {});
    for (index hit = 0; hit < input.hits.size(); ++hit)
      if (const point &p = points_.emplace_back(make_point(c_, input.hits.data(), variances, hit)); p.valid())
        bins_[p.phi_bin + c_.phi_bins * p.z_bin].push_back(p);
  }

  std::vector<partner> doublets_of(const point &middle, float side) const {
    std::vector<partner> found;
    for_each_neighbour_bin(c_, middle, [&](index bin) {
      for (const point &p : bins_[bin])
        if (is_doublet(c_, middle, p, side))
          found.push_back({p.hit, transform(middle, p, side)});
    });
    return found;
  }

  std::vector<candidate> candidates_of(const point &middle) const {
    const std::vector<partner> bottoms = doublets_of(middle, below);
    const std::vector<partner> tops = doublets_of(middle, above);
    std::vector<candidate> candidates;
    std::vector<triplet> group;
    for (const partner &bottom : bottoms) {
      group.clear();
      for (const partner &top : tops)
        if (circle fit; is_triplet(c_, middle, bottom.line, top.line, fit))
          group.push_back({fit, points_[top.hit].r, top.hit});
      for (const triplet &subject : group) {
        confirmations found(subject);
        for (const triplet &other : group)
          if (!found.complete(c_) && found.accepts(c_, other))
            found.add(c_, other.top_r);
        if (candidate made;
            make_candidate(c_, points_[bottom.hit], points_[subject.top], found.weight(), made))
          candidates.push_back(made);
      }
    }
    return candidates;
  }

  void select(const point &middle, std::vector<candidate> candidates) {
    std::sort(candidates.begin(), candidates.end(), outranks);
    for (int rank = 0; rank < c_.seeds_per_middle && rank < std::ssize(candidates); ++rank)
      if (const candidate &best = candidates[rank];
          becomes_seed(c_, rank, best.weight, points_[best.bottom].r))
        seeds_.push_back({best.bottom, middle.hit, best.top, best.weight, 0, {}});
  }

  constants c_;
  std::vector<point> points_;
  std::vector<std::vector<point>> bins_;
  std::vector<seed> seeds_;
};

} // namespace

std::unique_ptr<finder> make_serial_finder(const constants &c) { return std::make_unique<serial_finder>(c); }

} // namespace seeding
