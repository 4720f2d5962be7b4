// The start of an order on a pipeline, reduced to what still matters to the rest of it.
#pragma once

#include <span>
#include <vector>

#include "models/pipeline.hpp"
#include "search/open_exit_bounds.hpp"
#include "search/ranked_problem.hpp"

namespace supersched::orders {

/// What the searches work out once for a problem. Nodes are numbered as in `ranked`.
struct Facts {
  explicit Facts(const RankedProblem& ranked_problem);

  [[nodiscard]] const Timing& timing(Index node) const { return *timings[node]; }

  [[nodiscard]] bool in_join(Index node) const {
    return problem.nodes[node].joined || problem.nodes[node].follower != kNoNode;
  }

  const RankedProblem& ranked;
  const Problem& problem;
  std::vector<const Timing*> timings;
  std::vector<Index> exit_number;  ///< For each exit's node, its place among the exits.
  std::vector<std::uint64_t> hashes;
  Cycle least_first_write = kNever;
};

/// A node, and the cycle in which it issues if it comes next.
struct Move {
  Index node;
  Cycle cycle;
};

class Prefix {
 public:
  /// An idle pipeline, with only these nodes to come.
  Prefix(const Facts& facts, NodeSet nodes);

  [[nodiscard]] const PipelineState& state() const { return state_; }
  /// Each node that may come next, the most urgent first.
  [[nodiscard]] std::span<const Move> moves() const { return moves_; }
  /// The first cycle of any move.
  [[nodiscard]] Cycle now() const { return now_; }
  [[nodiscard]] bool finished() const { return moves_.empty(); }
  [[nodiscard]] NodeSet remaining() const { return remaining_; }
  /// A hash of the remaining set.
  [[nodiscard]] std::uint64_t hash() const { return hash_; }
  /// The first exit that has not issued.
  [[nodiscard]] Index open_exit() const { return open_exit_; }
  /// The cost of the exits that have issued.
  [[nodiscard]] Cost paid() const { return paid_; }
  /// The first cycle that the issued nodes' edges allow.
  [[nodiscard]] Cycle release(Index node) const { return progress_[node].release; }
  /// The remaining nodes whose release is after now.
  [[nodiscard]] std::span<const Index> delayed() const { return delayed_; }

  /// The first cycle from `known` on that the moves and the delayed nodes allow an exit with these
  /// tails. A node issues no sooner than it would if it came next, since issuing others frees
  /// nothing.
  Cycle after_latencies(std::span<const Cycle> tails, Cycle known, std::uint64_t& ticks) const;
  /// What is taken of a resource in the present cycle, or of a single unit from now on.
  [[nodiscard]] Backlog backlog(Index resource) const;
  /// Work lists are scanned from their start.
  [[nodiscard]] static Index list_start(Index /*list*/) { return 0; }

  void play(Move move, Picks picks);

 private:
  struct Progress {
    Cycle release = 1;
    Index waiting : 31 = 0;
    bool delayed : 1 = false;
  };

  void finish(Index node, Cycle cycle);
  void make_available(Index node);
  void find_moves(Index forced);

  const Facts* facts_;
  PipelineState state_;
  Cycle now_ = 1;
  Index open_exit_ = 0;
  Cost paid_ = 0;
  std::uint64_t hash_ = 0;
  std::vector<Word> remaining_;
  std::vector<Word> available_;
  std::vector<Progress> progress_;
  std::vector<Index> delayed_;
  std::vector<Move> moves_;
};

using PrefixBound = OpenExitBounds<Prefix>;

}  // namespace supersched::orders
