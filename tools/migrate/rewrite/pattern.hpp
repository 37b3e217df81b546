// The patterns of rules; `rule::sycl` describes them.
#pragma once

#include <string>
#include <vector>

namespace falx::migrate {

struct argument_text {
  std::string text;
  bool is_primary; ///< No operator can take it apart.
};

class pattern {
public:
  explicit pattern(const std::string &spelling);

  std::size_t fewest_arguments() const { return fewest_; }
  /// Any more are dropped.
  std::size_t most_arguments() const { return most_; }
  bool uses(std::size_t argument) const;
  std::string apply(const std::vector<argument_text> &arguments) const;

private:
  struct piece {
    std::string before;
    char sign = 0; ///< `$` or `%`; 0 in the last piece.
    char argument = 0;
  };

  std::vector<piece> pieces_;
  std::size_t fewest_ = 0, most_ = 0;
};

/// Appends an argument. One that starts with a gap of its own takes the place of the space before it.
void append_argument(std::string &call, const std::string &argument);

} // namespace falx::migrate
