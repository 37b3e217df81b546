// Code that calls the driver must name its library, either as a dependency or for `dlopen`. So the constant
// data of each loaded object is searched for that name. Symbols would not do: a vendor's runtime may be
// linked statically, and a stripped program has none.
//
// The search reads the gaps between variables too, so this file is built without sanitizers, and it calls no
// function that they intercept.
#include "backends/gpu_common/other_code.hpp"

#include <algorithm>
#include <functional>

#include <link.h>

namespace falx::runtime::gpu {
namespace {

/// Searching more would take longer than batching is likely to save.
constexpr std::size_t most_searched_bytes = 64 << 20;

struct search {
  std::string_view stem;
  std::span<const std::string_view> parts;
  std::size_t bytes_left = most_searched_bytes;
};

bool is_part_of_the_driver(std::string_view path, const search &wanted) {
  path.remove_prefix(path.rfind('/') + 1);
  return path.starts_with(wanted.stem) ||
         std::ranges::any_of(wanted.parts, [&](std::string_view part) { return path.starts_with(part); });
}

bool has_another_copy(const char *first, const char *end, std::string_view name) {
  const std::boyer_moore_horspool_searcher searcher(name.begin(), name.end());
  for (; (first = searcher(first, end).first) != end; ++first)
    if (first != name.data())
      return true;
  return false;
}

int search_object(dl_phdr_info *object, std::size_t /*size*/, void *argument) {
  search &wanted = *static_cast<search *>(argument);
  if (is_part_of_the_driver(object->dlpi_name, wanted))
    return 0;
  const std::span headers(object->dlpi_phdr, object->dlpi_phnum);
  const auto has_flags = [](unsigned flags) {
    return [flags](const ElfW(Phdr) & part) { return part.p_type == PT_LOAD && part.p_flags == flags; };
  };
  // Constants follow the code in a segment of their own, except with linkers that merge the two. lld puts
  // them before it, in the one segment that is only readable.
  const auto is_searched = has_flags(std::ranges::any_of(headers, has_flags(PF_R)) ? PF_R : PF_R | PF_X);
  for (const ElfW(Phdr) &part : headers) {
    if (!is_searched(part))
      continue;
    const auto *first = reinterpret_cast<const char *>(object->dlpi_addr + part.p_vaddr);
    if (part.p_filesz > wanted.bytes_left || has_another_copy(first, first + part.p_filesz, wanted.stem))
      return 1;
    wanted.bytes_left -= part.p_filesz;
  }
  return 0;
}

unsigned long long objects_ever_loaded() {
  unsigned long long count = 0;
  const auto read_count = [](dl_phdr_info *object, std::size_t /*size*/, void *result) {
    *static_cast<unsigned long long *>(result) = object->dlpi_adds;
    return 1;
  };
  dl_iterate_phdr(read_count, &count);
  return count;
}

} // namespace

bool other_code::is_present() {
  if (is_found_.load())
    return true;
  const unsigned long long loaded = objects_ever_loaded();
  if (searched_at_.load() == loaded)
    return false;
  if (search wanted{stem_, parts_}; dl_iterate_phdr(search_object, &wanted) != 0)
    return is_found_ = true;
  searched_at_ = loaded;
  return false;
}

} // namespace falx::runtime::gpu
