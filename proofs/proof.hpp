// A proof that no schedule of a block costs less than a bound. docs/proofs.md has its rules.
//
// Its nodes are the block's instructions. A basic block has one more, its end, whose cycle is the
// block's cost.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "models/block.hpp"

namespace supersched {

struct Proof {
  struct Assumption {
    Index node = 0;
    Cycle cycle = 0;
  };

  /// Some cycles of one resource: an index into Machine::units, or just past them the issue slots.
  struct Interval {
    Index resource = 0;
    Cycle first = 0;
    Cycle last = 0;
  };

  /// It narrows windows by an earlier lemma, given by its index, or by an interval.
  using Step = std::variant<Index, Interval>;

  struct Pair {
    Index early = 0;
    Index late = 0;
  };

  /// It states an edge, or else that not all of the assumptions hold, and its steps lead from the
  /// opposite to a contradiction. Or it is a swap, which states an edge for each pair.
  struct Lemma {
    std::optional<Edge> edge{};
    std::vector<Assumption> from{};  ///< The node issues in that cycle or later.
    std::vector<Assumption> by{};    ///< The node issues in that cycle or sooner.
    std::vector<Step> steps{};
    std::vector<Pair> swap{};
  };

  /// A sum of whole weight x cycle. With none, the proof is that there is no schedule at all.
  std::optional<Cost> bound{};
  std::vector<Lemma> lemmas{};
  /// Swaps need it: every node, and each after its predecessors, those from lemmas included.
  std::vector<Index> order{};
};

}  // namespace supersched
