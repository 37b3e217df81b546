// Cuts PTX into names, numbers, strings and signs. A dot starts a token, so `ld.b32` is `ld` and `.b32`.
#pragma once

#include "program.hpp"

namespace ptx {

class tokens {
public:
  explicit tokens(std::string_view text) : rest_(text) { next(); }

  /// Empty at the end of the text.
  std::string_view peek() const { return current_; }
  std::uint32_t line() const { return line_; }
  bool at_modifier() const { return current_.starts_with('.'); }
  bool at_number() const;

  std::string_view next();
  bool take(std::string_view token);
  void expect(std::string_view token);
  /// An integer or the bits of a floating-point number, with its sign.
  word number();
  void skip_line();
  void skip_past(std::string_view token);

private:
  void skip_space();

  std::string_view rest_;
  std::string_view current_;
  std::uint32_t line_ = 1;
};

[[noreturn]] void refuse(std::string_view problem, std::string_view subject);

/// For messages: "line 12 of the PTX, `add.s32 %r1, %r2, 1;`".
std::string quote_line(std::string_view text, std::uint32_t line);

} // namespace ptx
