// The state of a running launch, as instructions see it.
#pragma once

#include "program.hpp"

#include <bitset>
#include <random>
#include <unordered_map>

namespace ptx {

/// Every memory has so many bytes more than it admits, for a vector load that reaches past the end.
inline constexpr std::size_t slack = 32;

/// Where a call returns to.
struct frame {
  const function *caller;
  const instruction *call;
  std::size_t first_register;
  std::size_t stack_bytes; ///< What the thread has taken of its stack, with the callee.
  std::size_t allocated;   ///< What the caller has added to its frame.
};

/// A thread borrows this from its start to its end, so threads that never wait all use the same.
struct private_storage {
  std::vector<word> registers;
  std::vector<std::byte> stack;
  std::vector<frame> frames;
};

struct grid_state {
  static constexpr std::size_t page_bytes = 4096;

  const launch &request;
  const function &entry;
  std::minstd_rand random;
  std::vector<std::byte> parameters{};
  work done{};
  std::vector<private_storage> spare_storage{};
  /// The allocations that were last used, by the line of the instruction.
  std::array<region, 64> recent_regions{};
  /// The bytes of global memory that the launch has stored to, by page, if it has loads that forbid that.
  std::unordered_map<word, std::bitset<page_bytes>> stored{};
};

struct thread {
  enum class status : std::uint8_t {
    unborn,
    running,
    interrupted,
    gave_way,
    at_warp,
    at_convergence,
    at_barrier,
    exited
  };

  word *registers = nullptr;
  const instruction *next = nullptr;
  const function *inside = nullptr;
  grid_state *grid = nullptr;
  std::vector<std::vector<std::byte>> *shared = nullptr; ///< As in `program::shared_variables`.
  status state = status::unborn;
  bool carry = false;
  bool precedes_previous_kernel = false;
  std::uint8_t patience = 0; ///< How many more polls it makes before it gives way.
  std::uint8_t lease = 0; ///< How many more shared accesses it makes before it is interrupted; 0 is no limit.
  std::uint32_t awaited = 0;     ///< The lanes of a warp's collective, or the number of a barrier.
  word offer = 0;                ///< What it brings to a collective.
  std::array<word, 6> factors{}; ///< What its offer points to in a product of matrices.
  std::size_t allocated = 0;     ///< What `alloca` has added to the frame of the running function.
  private_storage storage;

  word read(const operand &source) const { return registers[source.slot] + source.constant; }
  word read(const operand &source, const type &as) const { return as.extend(read(source)); }
  std::uint32_t read_32(const operand &source) const { return read(source); }
  bool holds(const operand &predicate) const { return (read(predicate) & 1) != 0; }
  void write(const operand &target, word value) const { registers[target.slot] = value; }

  /// The instruction that it is executing or waiting at.
  const instruction &current() const { return next[-1]; }

  std::size_t stack_bytes() const {
    return (storage.frames.empty() ? inside->stack_bytes : storage.frames.back().stack_bytes) + allocated;
  }
  /// How much of `storage.stack` is in use.
  std::size_t frame_end() const {
    return registers[frame_address] - first_address + inside->frame_bytes + allocated;
  }

  /// Gives `callee` registers and a poisoned frame, and starts it.
  void enter(const function &callee);
};

/// The threads that met at a collective.
struct meeting {
  std::uint32_t lanes = 0;
  std::array<word, warp_size> offers{}; ///< By lane.
  std::uint32_t arrivals = 0;           ///< At a barrier.
  std::uint32_t votes = 0;              ///< At a barrier, the offers that were true.
};

inline constexpr word poison_word = 0x0101010101010101 * word{poison_byte};

} // namespace ptx
