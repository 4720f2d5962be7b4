// The start of an order on a pipeline, reduced to what still matters to the rest of it.
#pragma once

#include <span>
#include <vector>

#include "models/pipeline.hpp"
#include "search/cycles/ranked_problem.hpp"

namespace supersched::pipeline {

/// What the searches work out once for a problem. Nodes are numbered as in `ranked`.
struct Facts {
  Facts(const Problem& original, const cycles::RankedProblem& ranked_problem);

  [[nodiscard]] const Timing& timing(Index node) const { return *timings[node]; }

  const cycles::RankedProblem& ranked;
  const Problem& problem;
  std::vector<const Timing*> timings;
  std::vector<Index> follower;  ///< The node that is joined to this one, or kNoNode.
  std::vector<char> in_join;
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
  /// Of the remaining set.
  [[nodiscard]] std::uint64_t hash() const { return hash_; }
  /// The first exit that has not issued.
  [[nodiscard]] Index open_exit() const { return open_exit_; }
  /// The cost of the exits that have.
  [[nodiscard]] Cost paid() const { return paid_; }
  /// The first cycle that the issued nodes' edges allow.
  [[nodiscard]] Cycle release(Index node) const { return progress_[node].release; }
  /// The remaining nodes whose release is after now.
  [[nodiscard]] std::span<const Index> delayed() const { return delayed_; }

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

}  // namespace supersched::pipeline
