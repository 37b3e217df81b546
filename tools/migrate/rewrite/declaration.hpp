// Reads a declaration of variables from its tokens.
#pragma once

#include "migrate/rewrite/source.hpp"

namespace falx::migrate {

struct declarator {
  span whole;
  span pointers;
  index name;
  span bounds;
  span initialiser; ///< Without the `=`.
};

struct declaration {
  span whole; ///< Without the `;`.
  std::string type;
  std::string storage;   ///< Such as "static ".
  std::string alignment; ///< Empty if none is given.
  std::vector<declarator> declarators;
};

/// The declaration that holds this token. Nothing if there is none, or if it has a form such as `(*p)[4]`.
std::optional<declaration> read_declaration(const source &code, index inside);

} // namespace falx::migrate
