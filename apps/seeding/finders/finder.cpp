#include "finders/finder.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace seeding {

std::span<const seed> finder::find(const event &input, stopwatch *watch) {
  const std::string hits = std::to_string(input.hits.size());
  if (input.hits.size() > most_hits)
    throw std::invalid_argument("the event has " + hits + " hits, and the limit is " +
                                std::to_string(most_hits));
  if (!input.variances.empty() && input.variances.size() != input.hits.size())
    throw std::invalid_argument("the event has " + hits + " hits, but " +
                                std::to_string(input.variances.size()) + " variances");
  return input.hits.empty() ? std::span<const seed>() : run(input, watch);
}

std::vector<stopwatch::stage> finder::best_times(const event &input, unsigned runs) {
  std::vector<stopwatch::stage> best;
  for (unsigned run = 0; run < runs; ++run) {
    stopwatch watch;
    find(input, &watch);
    find(input);
    watch.lap("hits to seeds");
    best.resize(watch.stages().size(), {"", HUGE_VAL});
    for (std::size_t i = 0; i < best.size(); ++i)
      best[i] = {watch.stages()[i].name, std::min(best[i].milliseconds, watch.stages()[i].milliseconds)};
  }
  return best;
}

} // namespace seeding
