// One step of DAgger (Ross, Gordon and Bagnell): the network schedules a block, mistakes included,
// and the solver labels the options of each decision on the way.
#pragma once

#include <utility>
#include <vector>

#include "learning/draw.hpp"
#include "learning/network_fit.hpp"
#include "solver/label_block.hpp"

namespace supersched {

struct RolloutCounts {
  std::int64_t decisions = 0;  ///< Only those that need a network count.
  std::int64_t mistakes = 0;
  std::int64_t solved_blocks = 0;
  std::int64_t missed_blocks = 0;  ///< The rollout did not reach their optimum.
};

using Rolled = std::pair<RolloutCounts, std::vector<Example>>;

/// With no networks it takes the first optimal option. An unsolved problem gives nothing.
Rolled roll_out(const Problem& problem, const Networks* networks, const SolveOptions& options,
                Draw& draw);

}  // namespace supersched
