// A report of named facts, printed for people or as JSON.
#pragma once

#include "common/text.hpp"

#include <cstdint>
#include <variant>

namespace falx::tools {

struct fact {
  std::string key; ///< In snake_case. People see it with spaces.
  std::variant<std::string, std::uint64_t, words, std::vector<std::size_t>> value;
};

using section = std::vector<fact>;

struct report {
  section setup;
  std::vector<section> devices;
};

std::string as_text(const report &facts);
std::string as_json(const report &facts);

} // namespace falx::tools
