// What one exit needs of the present cycle if it is not to be delayed.
#pragma once

#include <span>
#include <vector>

#include "heuristics/list_state.hpp"

namespace supersched {

class ExitNeeds {
 public:
  /// `tails` are the distances to the exit.
  ExitNeeds(const Problem& problem, Index position, std::span<const Cycle> tails);

  /// `heads` are the nodes' first possible cycles in this state.
  void update(const ListState& state, std::span<const Cycle> heads);

  /// In `problem.exits`.
  [[nodiscard]] Index position() const { return position_; }
  /// The first cycle in which the exit can still issue.
  [[nodiscard]] Cycle due() const { return due_; }
  /// The last cycle in which the node does not delay it.
  [[nodiscard]] Cycle late(Index node) const { return due_ - tails_[node]; }
  /// The paper's NeedEach: all of these must issue now. They need not be ready yet.
  [[nodiscard]] std::span<const Index> each() const { return each_; }
  /// Whether the resource has no slot to spare.
  [[nodiscard]] bool tight(Index resource) const { return tight_tail_[resource] != kNever; }
  /// The paper's NeedOne: a tight resource's next slot must go to a node for which this holds.
  [[nodiscard]] bool relieves(Index node, Index resource) const;

 private:
  /// A reservation, which must end `tail` cycles before the exit.
  struct Claim {
    Index node;
    Cycle tail;
    int slots;
  };

  void bound_by_resource(const ListState& state, Index resource);

  const Problem* problem_;
  Index position_;
  std::span<const Cycle> tails_;
  std::vector<Index> ancestors_;            // The longest tail first.
  std::vector<std::vector<Claim>> claims_;  // For each resource, the longest tail first.

  Cycle due_ = 0;
  std::vector<Index> each_;
  std::vector<Cycle> tight_due_;   // For each resource, the latest bound that fills every slot,
  std::vector<Cycle> tight_tail_;  // and the longest tail that gives it.
};

}  // namespace supersched
