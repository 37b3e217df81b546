#include "run/memory.hpp"

#include <cinttypes>
#include <cstdio>

namespace ptx {
namespace {

[[noreturn]] void bad_access(fault::kind cause, std::size_t bytes, word address, const std::string &problem) {
  char start[64];
  std::snprintf(start, sizeof start, "an access to %zu bytes at 0x%" PRIx64 " ", bytes, address);
  throw fault(cause, start + problem);
}

/// The bytes that must be in bounds. LLVM widens a load within its alignment, which no GPU can fault on.
std::size_t checked_bytes(std::size_t bytes, access use) { return use == access::store ? bytes : 1; }

std::byte *locate_in(std::vector<std::byte> &memory, std::size_t size, const char *name, word offset,
                     std::size_t bytes, access use) {
  if (offset >= size || checked_bytes(bytes, use) > size - offset)
    bad_access(fault::kind::illegal_address, bytes, offset,
               "is outside the " + std::to_string(size) + " bytes of " + name + " memory");
  return memory.data() + offset;
}

std::byte *locate_shared(thread &self, word address, std::size_t bytes, access use) {
  const std::size_t index = address / shared_window - 1;
  if (index >= self.shared->size() || (*self.shared)[index].empty())
    bad_access(fault::kind::illegal_address, bytes, address, "is outside every shared variable");
  ++self.grid->done.shared_accesses;
  if (self.lease == 1)
    self.state = thread::status::interrupted;
  self.lease -= self.lease != 0 ? 1 : 0;
  std::vector<std::byte> &memory = (*self.shared)[index];
  const word start = self.grid->request.code.home->shared_variables[index].start;
  return locate_in(memory, memory.size() - slack, "shared", address - start, bytes, use);
}

region find_region(const launch &request, word address) {
  for (const region &variable : request.code.home->variables)
    if (variable.contains(address))
      return variable;
  return request.find_memory(address);
}

/// The cache behind `ld.global.nc` does not see the stores of the same launch.
void check_coherence(grid_state &grid, word address, std::size_t bytes, access use) {
  const word page = address / grid_state::page_bytes, first = address % grid_state::page_bytes;
  if (use == access::store) {
    auto &stored = grid.stored[page];
    for (std::size_t each = 0; each < bytes; ++each)
      stored[first + each] = true;
  } else if (const auto stored = grid.stored.find(page);
             stored != grid.stored.end() && stored->second[first]) {
    bad_access(fault::kind::undefined, bytes, address, "takes the read-only path to what this launch stored");
  }
}

std::byte *locate_global(thread &self, word address, std::size_t bytes, access use) {
  grid_state &grid = *self.grid;
  region &around = grid.recent_regions[self.current().line % grid.recent_regions.size()];
  if (!around.contains(address))
    around = find_region(grid.request, address);
  if (!around.contains(address) || !around.contains(address + checked_bytes(bytes, use) - 1))
    bad_access(fault::kind::illegal_address, bytes, address, "is outside every allocation");
  if (use == access::store && !around.writable)
    bad_access(fault::kind::illegal_address, bytes, address, "stores to constant memory");
  if (self.precedes_previous_kernel && around.writable)
    bad_access(fault::kind::undefined, bytes, address, "comes before the wait for the previous kernel");
  if (grid.entry.has_read_only_loads && use != access::load)
    check_coherence(grid, address, bytes, use);
  ++(use == access::store ? grid.done.global_stores : grid.done.global_loads);
  return reinterpret_cast<std::byte *>(address);
}

} // namespace

space space_of(word address) {
  for (const space where : {space::shared, space::local, space::parameter})
    if (address >> 32 == window_of(where) >> 32)
      return where;
  return space::global;
}

std::byte *locate(thread &self, space where, word address, std::size_t bytes, access use) {
  if ((address & (bytes - 1)) != 0)
    bad_access(fault::kind::misaligned_address, bytes, address, "is misaligned");
  if (where == space::generic)
    where = space_of(address);
  grid_state &grid = *self.grid;
  const auto offset = static_cast<std::uint32_t>(address);
  switch (where) {
  case space::shared:
    return locate_shared(self, offset, bytes, use);
  case space::local:
    return locate_in(self.storage.stack, self.frame_end(), "local", offset - first_address, bytes, use);
  case space::parameter:
    if (use == access::store)
      bad_access(fault::kind::illegal_address, bytes, offset, "stores to a parameter of the kernel");
    return locate_in(grid.parameters, grid.parameters.size() - slack, "parameter", offset, bytes, use);
  default:
    return locate_global(self, address, bytes, use);
  }
}

} // namespace ptx
