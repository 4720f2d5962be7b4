// Carries a reason back over one move, from the frontier after it to the one before.
//
// Each release of the reason is either true before the move, or follows along an edge from one
// that is, or holds only because the move left a ready node out. Likewise a hold is either older
// than the move or made by it. So the reason refutes every move that also leaves those nodes out
// and makes those holds, and only the others need trying. If there are none, the move was
// irrelevant, and the search jumps back over it.
#pragma once

#include <span>
#include <vector>

#include "search/cycles/reason.hpp"

namespace supersched::cycles {

/// What another move must do to avoid a reason: issue one of `issue`, or drop one of `drop`.
struct Remedies {
  std::vector<Index> issue;
  std::vector<Index> drop;

  [[nodiscard]] bool none() const { return issue.empty() && drop.empty(); }
};

class ConflictAnalysis {
 public:
  explicit ConflictAnalysis(const RankedProblem& ranked);

  /// Rewrites `reason`, true of `after`, to be true of `before` for each move that has none of the
  /// remedies.
  void trace_back(const Frontier& before, std::span<const Index> move, const Frontier& after,
                  Reason& reason, Remedies& remedies, std::uint64_t& ticks);

  /// Leaves one release for each node, and drops those that an ancestor's implies.
  void minimize(const Frontier& frontier, Reason& reason, std::uint64_t& ticks);

 private:
  void require(Index node, Cycle cycle, Cycle now);
  [[nodiscard]] bool implied(Index node, Cycle cycle, Cycle now) const;
  void trace_release(const Frontier& before, Release release, const Frontier& after,
                     Remedies& remedies);
  void trace_holds(const Frontier& before, std::span<const Index> move, const Frontier& after,
                   Reason& reason, Remedies& remedies);
  void take_required(std::vector<Release>& releases);

  const RankedProblem* ranked_;
  std::vector<Cycle> required_;  // For each node in `named_`.
  std::vector<Word> named_;
  std::vector<Word> after_now_;  // Nodes that the releases so far put after the present cycle.
};

}  // namespace supersched::cycles
