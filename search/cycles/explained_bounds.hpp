// The bound at a frontier, with a reason for each failure that it causes.
#pragma once

#include <vector>

#include "search/cycles/reason.hpp"
#include "search/open_exit_bounds.hpp"

namespace supersched::cycles {

class ExplainedBounds : public OpenExitBounds<Frontier> {
 public:
  explicit ExplainedBounds(const RankedProblem& ranked)
      : OpenExitBounds(ranked), witnesses_(ranked.words()) {}

  /// Says why at_least() has just answered yes for this frontier and cost.
  void explain(const Frontier& frontier, Cost cost, Reason& reason);

 private:
  void explain_exit(const Frontier& frontier, Index exit, Reason& reason);

  std::vector<Word> witnesses_;  // The nodes whose work the reason counts.
};

}  // namespace supersched::cycles
