// `setp` and `testp`. The mode of each is the set of outcomes for which it is true.
#include "instructions/formats.hpp"
#include "read/statement.hpp"
#include "run/thread.hpp"

namespace ptx {
namespace {

enum outcome : std::uint8_t { less = 1, equal = 2, greater = 4, unordered = 8 };
enum category : std::uint8_t { normal = 1, subnormal = 2, infinite = 4, not_a_number = 8 };

template <class Number> outcome order_of(Number a, Number b) {
  return a < b ? less : a == b ? equal : a > b ? greater : unordered;
}

void compare_integers(thread &self, const instruction &step) {
  // Flipping the sign bit puts signed numbers in the order of unsigned ones.
  const auto rank = [&](int index) {
    return (self.read(step.operands[index]) & step.of.mask) ^ step.of.sign;
  };
  self.write(step.operands[0], (order_of(rank(1), rank(2)) & step.mode) != 0);
}

/// A pair of numbers gives two predicates.
void compare_floating(thread &self, const instruction &step) {
  const unsigned elements = step.of.elements;
  for (unsigned element = 0; element < elements; ++element) {
    const auto input = [&](unsigned index) {
      return value_of(self.read(step.operands[elements + index]) >> 16 * element, step.of, step.flushes);
    };
    self.write(step.operands[element], (order_of(input(0), input(1)) & step.mode) != 0);
  }
}

/// PTX counts zero as normal.
void classify(thread &self, const instruction &step) {
  const word bits = self.read(step.operands[1]);
  const double value = value_of(bits, step.of, /*flushes=*/false);
  category found = value == value_of(bits, step.of, /*flushes=*/true) ? normal : subnormal;
  if (!std::isfinite(value))
    found = std::isnan(value) ? not_a_number : infinite;
  self.write(step.operands[0], (found & step.mode) != 0);
}

std::uint8_t take_outcomes(statement &text) {
  // Each list is in the order of its sets of outcomes, from 1 on.
  if (const auto ordered = text.take_one_of({".lt", ".eq", ".le", ".gt", ".ne", ".ge", ".num"}))
    return *ordered + 1;
  if (const auto without_sign = text.take_one_of({".lo", ".eq", ".ls", ".hi", ".ne", ".hs"}))
    return *without_sign + 1;
  return unordered | text.require_one_of({".nan", ".ltu", ".equ", ".leu", ".gtu", ".neu", ".geu"});
}

} // namespace

void decode_comparison(statement &text, instruction &decoded) {
  if (text.opcode == "setp") {
    decoded.of = text.take_type();
    decoded.mode = take_outcomes(text);
    decoded.flushes = text.take(".ftz");
    text.give_operands(decoded, 2 + decoded.of.elements);
    decoded.run = decoded.of.is_floating() ? compare_floating : compare_integers;
  } else if (text.opcode == "testp") {
    constexpr std::uint8_t categories[] = {normal,       subnormal,          infinite,
                                           not_a_number, normal | subnormal, normal | subnormal | infinite};
    decoded.of = text.take_type();
    decoded.mode = categories[text.require_one_of(
        {".normal", ".subnormal", ".infinite", ".notanumber", ".finite", ".number"})];
    text.give_operands(decoded, 2);
    decoded.run = classify;
  }
}

} // namespace ptx
