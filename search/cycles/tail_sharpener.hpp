// Langevin-Cerny's recursion, with search in place of the relaxation.
//
// A node's tail is a bound on the small problem of the node and its descendants, so each refusal of
// that problem lengthens it. Going from the exit backwards, a search need only look a few cycles
// ahead, since later losses are in the tails already. Without this, a loss late in a long block is
// invisible to the bound before it, and every ordering of the work before it is tried. Each round
// looks further ahead, tries harder, and takes in nodes with more slack.
#pragma once

#include <span>
#include <vector>

#include "search/cycles/depth_first.hpp"

namespace supersched::cycles {

class TailSharpener {
 public:
  /// The problem has one exit. `heads` are by original node.
  TailSharpener(RankedProblem& ranked, DepthFirst& search, std::span<const Cycle> heads)
      : ranked_(&ranked), search_(&search), heads_(heads), exact_(ranked.size()) {}

  /// True if some tail grew.
  bool run(Slice slice);

 private:
  [[nodiscard]] bool is_worth_trying(Index node) const;
  bool sharpen(Index node, Slice slice);

  RankedProblem* ranked_;
  DepthFirst* search_;
  std::span<const Cycle> heads_;
  std::vector<char> exact_;
  Index next_ = 0;  // The last node tried in this round.
  int round_ = 0;
};

}  // namespace supersched::cycles
