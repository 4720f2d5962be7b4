// Superior instructions, after Heffernan and Wilken (2005).
//
// Node i is superior to j if they reserve the same, j is no exit, and i reaches each successor of
// j by a path at least as long as j's edge. Take a schedule in which both are ready now, j issues
// now, and i later. Swapping the two reserves the same resources, only helps i's successors, and
// leaves j's successors as far behind j as they had to be behind i. So the cost does not rise, and
// once issuing i now has failed, issuing j now in its place must fail too.
//
// An edge from j to a node like it may do no more than order the two, as dominance edges do. It
// needs no path if i is superior to that node too: i first trades places with the latest such node
// that issues before it, which keeps their order, and so on back to j.
//
// Unlike dominance edges, this holds from any partial schedule. On a pipeline the caller must also
// see to it that the two have the same timing.
#pragma once

#include <vector>

#include "bounds/critical_path.hpp"
#include "bounds/node_set.hpp"
#include "models/technique.hpp"

namespace supersched {

inline constexpr Technique kSuperiority{"superiority",
                                        {Rule::kPins, Rule::kPinsAhead, Rule::kPipeline}};

class Superiority {
 public:
  /// Both outlive it, and the tails may grow meanwhile.
  Superiority(const Problem& problem, const Tails& tails);

  /// The first question about each `node` takes linear time.
  bool is_superior(Index node, Index other, std::uint64_t& ticks) {
    if (inferiors_[node].empty()) find_inferiors(node, ticks);
    return contains(inferiors_[node], other);
  }

 private:
  void find_inferiors(Index node, std::uint64_t& ticks);

  const Problem* problem_;
  const Tails* tails_;
  std::vector<Index> alike_;
  std::vector<std::vector<Word>> inferiors_;
};

}  // namespace supersched
