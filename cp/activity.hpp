// Which nodes recent failures were about, as in a SAT solver's VSIDS (Moskewicz et al., 2001).
// Gecode's own AFC counts failures by propagator, and here a few propagators cover every node.
#pragma once

#include <vector>

#include "cp/nogoods/trail.hpp"

namespace supersched::cp {

class Activity {
 public:
  explicit Activity(Index nodes) : scores_(nodes), thresholds_(nodes) {}

  /// Notes that these literals took part in a failure. Each failure counts for more than the last.
  void bump(std::span<const Literal> literals, double decay) {
    constexpr double kLargestBump = 1e100;
    if ((bump_ /= decay) > kLargestBump) {
      for (double& score : scores_) score /= bump_;
      bump_ = 1;
    }
    for (const Literal literal : literals) {
      scores_[literal.node()] += bump_;
      thresholds_[literal.node()] = literal.is_upper() ? -literal.value : literal.value - 1;
    }
  }

  [[nodiscard]] double score(Index node) const { return scores_[node]; }

  /// The node's last failure turned on whether it issues by this cycle.
  [[nodiscard]] Cycle threshold(Index node) const { return thresholds_[node]; }

 private:
  std::vector<double> scores_;
  std::vector<Cycle> thresholds_;
  double bump_ = 1;
};

}  // namespace supersched::cp
