// The values of specialization constants, as a command group or a bundle sets them and as a kernel reads
// them.
#pragma once

#include <falx/abi/runtime/handle.hpp>

#include <cstddef>
#include <cstdint>

namespace falx::runtime {

/// The values that were set for one launch. A key is a constant in compiled kernels, and so are the two
/// places that it may take. Reading a value there costs a comparison more than reading a capture.
struct specialization_table {
  static constexpr unsigned places = 16;
  static constexpr std::size_t inline_bytes = 24;

  FALX_HD static constexpr unsigned place(std::uint64_t key, int choice) {
    return static_cast<unsigned>(key >> (choice == 0 ? 60 : 56)) % places;
  }

  /// Finds a value that is too large for an entry, or whose places were taken.
  FALX_HD const void *find_spilled(std::uint64_t key) const noexcept {
    for (const std::uint64_t *record = spilled; record && record[0] != 0; record += 2 + record[1])
      if (record[0] == key)
        return record + 2;
    return nullptr;
  }

  struct entry {
    std::uint64_t key; ///< Zero if the place is free.
    unsigned char bytes[inline_bytes];
  } entries[places];

  /// Null, or records in device memory: a key, a number of words, and those words. A zero key ends them.
  const std::uint64_t *spilled;
};

class specialization_values;

FALX_EXPORT void set_specialization(specialization_values &values, std::uint64_t key, const void *bytes,
                                    std::size_t size);
/// Null if the constant has its default value.
FALX_EXPORT const void *find_specialization(const specialization_values &values, std::uint64_t key) noexcept;

/// Those of the group itself. Throws if it uses a kernel bundle.
FALX_EXPORT specialization_values &own_specializations(command_group &group);

/// What the group's kernel is to see, whether the group set it or its bundle did.
FALX_EXPORT specialization_table tabulate_specializations(command_group &group);

/// Notes that some kernel of the program reads the constant.
FALX_EXPORT bool register_specialization(std::uint64_t key) noexcept;
/// Whether any kernel of the program reads the constant, or any constant if the key is zero.
FALX_EXPORT bool specialization_is_read(std::uint64_t key) noexcept;

} // namespace falx::runtime
