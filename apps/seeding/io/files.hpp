// The tables that falx-seed reads and writes. Readers throw `input_error`.
#pragma once

#include "analysis/quality.hpp"

#include <span>
#include <string>

namespace seeding {

/// Needs x, y and z; hit_id, var_r and var_z are optional. Without hit_id, rows are numbered from 1.
event read_event(const std::string &path);
reference_seeds read_seeds(const std::string &path);
truth read_truth(const std::string &labels_path, const std::string &particles_path);

/// `prefix` starts each line: it is the event column, or empty.
std::string seed_header(const std::string &prefix);
std::string seed_rows(const std::string &prefix, const event &input, std::span<const seed> seeds);

std::string hit_table(const event &input);
std::string label_table(const event &input, const truth &known);
std::string particle_table(const truth &known);

} // namespace seeding
