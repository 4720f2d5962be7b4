// Gecode keeps no record of why a bound moved, and conflict analysis needs one. The trail lists
// every move between the root and the space that is being searched. Depth-first search only ever
// resumes an ancestor, so one trail serves all spaces: each remembers its length, and cuts it back.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "models/types.hpp"

namespace supersched::cp {

/// A bound on one node's cycle. Upper bounds are negated, so that every literal reads
/// `bounds[side] >= value`.
struct Literal {
  Index side;  ///< Twice the node, plus one for its upper bound.
  Cycle value;

  [[nodiscard]] Index node() const { return side / 2; }
  [[nodiscard]] bool is_upper() const { return side % 2 == 1; }
  [[nodiscard]] Literal negated() const { return {side ^ 1, 1 - value}; }
};

inline Literal at_least(Index node, Cycle cycle) { return {2 * node, cycle}; }
inline Literal at_most(Index node, Cycle cycle) { return {2 * node + 1, -cycle}; }

/// Both bounds of every node, by side.
struct Bounds {
  std::vector<Cycle> by_side;

  [[nodiscard]] bool holds(Literal literal) const { return by_side[literal.side] >= literal.value; }
  [[nodiscard]] Cycle first(Index node) const { return by_side[2 * node]; }
  [[nodiscard]] Cycle last(Index node) const { return -by_side[2 * node + 1]; }
};

/// What moved a bound.
struct Cause {
  enum class Kind : std::uint8_t { kGiven, kFilter, kNogood };
  Kind kind = Kind::kGiven;
  Index index = 0;
};

class Trail {
 public:
  static constexpr Index kAtRoot = -1;

  struct Move {
    Literal before;  ///< The bound that it replaced.
    Index previous;  ///< The last move of the same side, or kAtRoot.
    Index decision;  ///< The last move that was a decision, or kAtRoot.
    Cause cause;
  };

  void start(Bounds bounds) {
    bounds_ = std::move(bounds);
    moves_.clear();
    latest_.assign(bounds_.by_side.size(), kAtRoot);
  }

  /// The literal must be new.
  void push(Literal literal, Cause cause, bool is_decision = false) {
    const Index decision = is_decision ? size() : moves_.empty() ? kAtRoot : moves_.back().decision;
    const Cycle before = std::exchange(bounds_.by_side[literal.side], literal.value);
    moves_.push_back(
        {{literal.side, before}, std::exchange(latest_[literal.side], size()), decision, cause});
  }

  void cut_back(Index length) {
    for (; size() > length; moves_.pop_back()) {
      const Move& move = moves_.back();
      bounds_.by_side[move.before.side] = move.before.value;
      latest_[move.before.side] = move.previous;
    }
  }

  /// The move that made a true literal true, or kAtRoot if it needs no decision.
  [[nodiscard]] Index origin(Literal literal) const {
    Index move = latest_[literal.side];
    while (move != kAtRoot && moves_[move].before.value >= literal.value)
      move = moves_[move].previous;
    return move == kAtRoot || moves_[move].decision == kAtRoot ? kAtRoot : move;
  }

  /// Whether no decision has been made.
  [[nodiscard]] bool at_root() const { return moves_.empty() || moves_.back().decision == kAtRoot; }
  [[nodiscard]] Index size() const { return count_of(moves_); }
  [[nodiscard]] const Move& operator[](Index move) const { return moves_[move]; }
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }

 private:
  Bounds bounds_;
  std::vector<Move> moves_;
  std::vector<Index> latest_;  // For each side, its last move.
};

}  // namespace supersched::cp
