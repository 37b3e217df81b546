// A build for the output: a program for each source that has `main`, and a library of all the others.
#pragma once

#include "migrate/rewrite/passes.hpp"
#include "migrate/rewrite/tree.hpp"

namespace falx::migrate {

std::string cmake_lists(const std::vector<unit> &units, const tree &files, const needs &wanted);

} // namespace falx::migrate
