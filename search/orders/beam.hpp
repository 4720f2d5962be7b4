// Good orders quickly, where depth-first search would be held up by an early mistake: all prefixes
// of one length are extended together, and only the most promising are kept. It proves nothing.
#pragma once

#include <optional>
#include <vector>

#include "search/orders/move_filter.hpp"

namespace supersched::orders {

struct BeamGoal {
  Cycle from;  ///< No first move may issue sooner.
  Cost below;
  std::size_t width;
};

/// The rest of the best order found, if it meets the goal.
std::optional<std::vector<Index>> search_beam(const Facts& facts, MoveFilter& filter,
                                              const Prefix& root, const BeamGoal& goal,
                                              Budget& budget);

}  // namespace supersched::orders
