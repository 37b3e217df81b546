// Runs the blocks of a launch, one after another unless they poll.
#include "run/block.hpp"

#include <algorithm>
#include <cfenv>
#include <list>

namespace ptx {
namespace {

/// A GPU knows nothing of the rounding mode and the traps that the program chose for its host thread.
class default_floating_point {
public:
  default_floating_point() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~default_floating_point() { std::fesetenv(&saved_); }

private:
  std::fenv_t saved_{};
};

std::vector<std::byte> lay_out_parameters(const launch &request, const function &entry) {
  std::vector<std::byte> memory(slack);
  for (std::size_t index = 0; index < entry.parameters.size(); ++index) {
    const auto [offset, bytes] = entry.parameters[index];
    memory.resize(offset + bytes + slack, std::byte{poison_byte});
    std::ranges::copy(request.parameters.at(index), &memory[offset]);
  }
  return memory;
}

} // namespace

work run(const launch &request) {
  const default_floating_point environment;
  const function &entry = request.code.home->functions.at(request.code.name);
  grid_state grid{request, entry, std::minstd_rand(request.seed), lay_out_parameters(request, entry)};
  grid.random.discard(2); // The first numbers of neighbouring seeds are alike.

  const word columns = request.grid[0], rows = request.grid[1], count = columns * rows * request.grid[2];
  const bool backwards = grid.random() % 2 == 0;
  std::list<block> resident, idle;
  for (word started = 0; started < count || !resident.empty();) {
    if (started < count && resident.size() < request.resident_blocks) {
      if (idle.empty())
        idle.emplace_back(grid);
      resident.splice(resident.begin(), idle, idle.begin());
      const word index = backwards ? count - ++started : started++;
      resident.front().start({static_cast<std::uint32_t>(index % columns),
                              static_cast<std::uint32_t>(index / columns % rows),
                              static_cast<std::uint32_t>(index / columns / rows)});
    }
    std::list<block> &destination = resident.front().run() ? idle : resident;
    destination.splice(destination.end(), resident, resident.begin());
  }
  return grid.done;
}

} // namespace ptx
