// Compile commands: those of nvcc, g++ and clang are cut down to what decides a source's meaning.
#pragma once

#include "common/text.hpp"
#include "migrate/analysis/knowledge.hpp"

namespace falx::migrate {

/// One unit for each C, C++ or CUDA source of the command, whose first word is the compiler.
std::vector<unit> units_of_command(const tools::words &command, const fs::path &directory);

/// The flags may be nvcc's.
tools::words flags_for_clang(const tools::words &flags, const fs::path &directory);

/// Reads `folder`/compile_commands.json.
std::vector<unit> read_database(const fs::path &folder);

void write_database(const fs::path &file, const std::vector<unit> &units);

/// Its `-l` and `-L` flags that the migrated project still needs, each as one word.
tools::words link_flags_of_command(const tools::words &command, const fs::path &directory);

} // namespace falx::migrate
