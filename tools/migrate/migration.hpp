// A whole run: parse every unit, rewrite each file once, and write or show the result.
#pragma once

#include "common/installation.hpp"
#include "migrate/analysis/knowledge.hpp"

namespace falx::migrate {

struct settings {
  fs::path in_root;
  fs::path out_root; ///< Empty for a diff.
  fs::path build;    ///< The folder of the database, if there is one.
  fs::path toolkit;
  unsigned architecture;
};

enum exit_status { migrated = 0, failed = 1, needs_attention = 2 };

exit_status migrate(std::vector<unit> units, const settings &asked, const tools::installation &home);

} // namespace falx::migrate
