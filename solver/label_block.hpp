// From one valid block to the labels of a list scheduler's choices.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "heuristics/heuristic.hpp"
#include "models/block.hpp"
#include "models/machine.hpp"
#include "solver/labels/labels.hpp"
#include "solver/solver.hpp"

namespace supersched {

/// Which choice is taken at each step.
enum class Walk : std::uint8_t {
  kBestOptimal,    ///< The heuristic's favourite among the optimal ones.
  kRandomOptimal,  ///< Any optimal one, by the solver's seed.
  kFollow,         ///< The heuristic's, mistakes included.
};

struct LabelOptions {
  SolveOptions solve{};  ///< Its limits are for the block's optimum and all its labels together.
  Walk walk = Walk::kBestOptimal;
  std::optional<Heuristic> heuristic{};                             ///< DHASY if there is none.
  std::uint64_t steps = std::numeric_limits<std::uint64_t>::max();  ///< The most to label.
  bool regret = false;
};

/// Throws InputError for a treegion, or if the machine lacks one of the block's classes.
Labels label_block(const Block& block, const Machine& machine, const LabelOptions& options = {});

}  // namespace supersched
