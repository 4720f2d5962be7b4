// Langevin-Cerny's recursion, with search in place of the relaxation.
//
// A node's tail is a bound on the subproblem of the node and its descendants, so each refutation of
// that subproblem lengthens it. Going from the exit backwards, a search need only look a few cycles
// ahead, since later losses are in the tails already. Without this, a loss late in a long block is
// invisible to the bound before it, and every ordering of the work before it is tried. Each round
// looks further ahead, tries harder, and takes in nodes with more slack.
//
// On a pipeline where nobody picks units, leaving instructions out delays no other, so the same
// holds. There it brings the stalls of in-order write-back, which no count can see, into the bound.
#pragma once

#include <functional>
#include <vector>

#include "bounds/prover.hpp"
#include "models/slice.hpp"
#include "search/ranked_problem.hpp"

namespace supersched {

inline constexpr Technique kSharpening{"sharpening", {Rule::kPins, Rule::kPipeline}};

class TailSharpener {
 public:
  /// Asks whether, with only `node` and its descendants to come, the last exit can follow it by
  /// `tail` cycles. A refutation raises `tail` to what it proved. The search may give up after
  /// `lookahead` cycles.
  using Ask = std::function<SearchStatus(Index node, Cycle& tail, Cycle lookahead, Slice slice)>;

  /// `heads` are by original node. Nodes with fewer than `fan_out` successors are not tried.
  TailSharpener(RankedProblem& ranked, std::span<const Cycle> heads, std::size_t fan_out, Ask ask)
      : ranked_(&ranked),
        heads_(heads),
        fan_out_(fan_out),
        ask_(std::move(ask)),
        exact_(ranked.size()) {}

  /// Each call goes on from the last. True if some tail grew.
  bool run(Slice slice);

 private:
  [[nodiscard]] bool is_worth_trying(Index node) const;
  bool sharpen(Index node, Slice slice);

  RankedProblem* ranked_;
  std::span<const Cycle> heads_;
  std::size_t fan_out_;
  Ask ask_;
  std::vector<char> exact_;
  Index next_ = 0;  // The last node that this round has tried.
  int round_ = 0;
};

}  // namespace supersched
