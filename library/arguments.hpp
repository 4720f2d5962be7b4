// What the library's functions do with their arguments. It is not installed.
#pragma once

#include <algorithm>

#include "formats/block_file.hpp"
#include "library/supersched.hpp"
#include "models/validation.hpp"
#include "solver/solver.hpp"

namespace supersched {

/// The block as the solver needs it. Neither it nor the machine is trusted.
inline Block prepared(const Block& block, const Machine& machine) {
  validate(machine);
  return completed(block, machine);
}

inline SolveOptions solve_options(const Limits& limits, const SearchSettings& settings) {
  return {.limits = limits,
          .threads = std::max(1, settings.threads),
          .seed = settings.seed,
          .memory_bytes = settings.memory_bytes};
}

}  // namespace supersched
