// Superior instructions, after Heffernan and Wilken (2005).
//
// Node i is superior to j if they are of one kind, j is no exit, and i reaches each successor of
// j by a path at least as long as j's edge. Take a schedule in which both are ready now, j issues
// now, and i later. Swapping the two reserves the same resources, only helps i's successors, and
// leaves j's successors as far behind j as they had to be behind i. So the cost does not rise, and
// once issuing i now has failed, issuing j now in its place must fail too.
#pragma once

#include <vector>

#include "search/cycles/ranked_problem.hpp"

namespace supersched::pipeline {

class Superiority {
 public:
  /// If not `enabled`, a node is superior only to itself.
  Superiority(const cycles::RankedProblem& ranked, bool enabled);

  /// Worked out when first asked for, in linear time. It includes the node itself.
  NodeSet inferiors(Index node, std::uint64_t& ticks) {
    if (!contains(inferiors_[node], node)) find_inferiors(node, ticks);
    return inferiors_[node];
  }

 private:
  void find_inferiors(Index node, std::uint64_t& ticks);

  const cycles::RankedProblem* ranked_;
  NodeMatrix inferiors_;
  std::vector<Word> exits_;
  std::vector<Index> alike_;
  std::vector<Cycle> distance_;
};

}  // namespace supersched::pipeline
