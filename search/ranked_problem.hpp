// What both special searches work out once for a problem.
#pragma once

#include <span>
#include <vector>

#include "bounds/bounded_problem.hpp"
#include "bounds/reachability.hpp"
#include "bounds/remaining_work.hpp"
#include "models/budget.hpp"

namespace supersched {

/// How a question to a search ended.
enum class SearchStatus : std::uint8_t { kFound, kRefuted, kUndecided };

/// Both searches remember what they have refuted, each in a table of its own.
inline constexpr Technique kNogoods{"nogoods", {Rule::kPins, Rule::kPinsAhead, Rule::kPipeline}};

/// The problem with its nodes numbered by urgency, which is also a topological order. So walking a
/// NodeSet upwards visits the most urgent first, and each node after its predecessors.
class RankedProblem {
 public:
  /// The heads only guide the ranking, so it serves any partial schedule of the problem.
  RankedProblem(const BoundedProblem& bounded, Budget& budget);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] Index size() const { return problem_.size(); }
  [[nodiscard]] std::size_t words() const { return words_for(size()); }
  [[nodiscard]] Index rank_of(Index original) const { return rank_[original]; }
  [[nodiscard]] Index original_of(Index rank) const { return original_[rank]; }

  [[nodiscard]] Index exit_count() const { return count_of(problem_.exits); }
  [[nodiscard]] std::span<const Cycle> tails(Index exit) const { return tails_.to_exit(exit); }
  [[nodiscard]] const Tails& tails() const { return tails_; }

  /// Notes a longer tail to the last exit. Frontiers made before it are no longer of use.
  void raise_tail(Index node, Cycle tail, Budget& budget);
  /// Notes more waste before the last exit, with the same effect. False if as much was known.
  bool raise_end_waste(Index resource, EndWaste waste, Budget& budget);
  /// The weight of this exit and all later ones.
  [[nodiscard]] Weight weight_from(Index exit) const { return weight_from_[exit]; }

  /// The node and all that a path leads to.
  [[nodiscard]] NodeSet closure(Index node) const { return paths_.closure(node); }
  /// All that must issue in a later cycle than the node.
  [[nodiscard]] NodeSet strictly_after(Index node) const { return paths_.strictly_after(node); }

  /// The work lists of all exits; those of one exit are from first_list(exit) to the next's.
  [[nodiscard]] std::span<const WorkList> work_lists() const { return work_lists_; }
  [[nodiscard]] Index first_list(Index exit) const { return first_list_[exit]; }

 private:
  void list_work(Budget& budget);

  std::vector<Index> original_;
  std::vector<Index> rank_;
  Problem problem_;
  Tails tails_;
  std::vector<Weight> weight_from_;
  Reachability paths_;
  std::vector<EndWaste> end_waste_ = std::vector<EndWaste>(problem_.resource_count());
  std::vector<WorkList> work_lists_;
  std::vector<Index> first_list_;
};

}  // namespace supersched
