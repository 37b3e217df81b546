#include "core/support/library.hpp"

#include <algorithm>
#include <span>

#include <link.h>

namespace falx::runtime {

library_range library_around(const void *address) {
  struct search {
    const void *address;
    library_range found;
  } wanted{address, {}};
  const auto visit = [](dl_phdr_info *object, std::size_t /*size*/, void *argument) -> int {
    library_range range{UINTPTR_MAX, 0};
    for (const ElfW(Phdr) &part : std::span(object->dlpi_phdr, object->dlpi_phnum))
      if (const std::uintptr_t start = object->dlpi_addr + part.p_vaddr; part.p_type == PT_LOAD)
        range = {std::min(range.begin, start), std::max(range.end, start + part.p_memsz)};
    auto &sought = *static_cast<search *>(argument);
    if (range.begin > range.end || !range.contains(sought.address))
      return 0;
    if (object->dlpi_name[0] != '\0')
      sought.found = range;
    return 1;
  };
  dl_iterate_phdr(visit, &wanted);
  return wanted.found;
}

} // namespace falx::runtime
