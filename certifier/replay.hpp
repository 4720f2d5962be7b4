// The rules of docs/proofs.md again, but with a record of what moved each bound. Undoing the moves
// that led to a contradiction then tells which steps and lemmas it needs. Nothing here is trusted.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <boost/dynamic_bitset.hpp>

#include "cp/filters/filter.hpp"

namespace supersched::certifier {

using cp::Literal;

inline constexpr Index kNoClaim = -1;

/// What all replays of one proof share: the edges so far, and which claims have been needed.
struct Network {
  /// A bound on one side implies one on this side, which is `latency` more.
  struct Link {
    Index side;
    Cycle latency;
    Index claim;  ///< It is kNoClaim for the problem's own edges.
  };

  /// The order must suit all edges that will be added.
  Network(const Problem& its_problem, std::span<const Index> order, Index claims);

  void add(const Edge& edge, Index claim);
  /// It is the last that was added.
  void remove(const Edge& edge);

  const Problem& problem;
  std::vector<std::vector<Link>> links;      ///< They are listed by side.
  std::vector<std::vector<Demand>> demands;  ///< They are listed by resource.
  /// First cycles in order, then last cycles in reverse, so that links lead onwards.
  std::vector<Index> sweep;
  std::vector<Index> place_in_sweep;
  std::vector<char> needed;
};

class Replay {
 public:
  /// Nothing has been passed along the edges yet. With a limit, the cost is below it.
  Replay(Network& network, cp::Bounds start, std::optional<Cost> limit);

  /// These three narrow windows directly. settle() must follow.
  void assume(Literal literal) { raise(literal, {Reason::kGiven}); }
  void apply(std::span<const Literal> nogood);
  void apply(const cp::Overload& overload);

  /// Has the next settle() pass this side's bound on, as if it had moved.
  void wake(Index side) { awake_.set(network_->place_in_sweep[side]); }
  /// Applies the edges and the cost.
  void settle();

  /// Undoes the moves from this one on, and any contradiction. What the needed ones follow from
  /// becomes needed. True if one of those that narrowed windows directly was.
  bool undo_to(Index move);

  /// Each is for a needed step that has just been undone, and makes what it rests on needed.
  void need(std::span<const Literal> nogood);
  void need(const cp::Overload& overload);

  [[nodiscard]] bool contradicted() const { return refuted_directly_ || empty_side_; }
  [[nodiscard]] Index move_count() const { return count_of(moves_); }
  [[nodiscard]] const cp::Bounds& bounds() const { return bounds_; }

  /// The effort spent since the last call, for a Budget.
  std::uint64_t take_ticks() { return std::exchange(ticks_, 0); }

 private:
  static constexpr Index kNoMove = -1;
  static constexpr Cycle kNotNeeded = -kNever;

  struct Reason {
    enum Kind : std::uint8_t { kGiven, kInterval, kEdge, kCost };
    Kind kind;
    Network::Link source{};  // For an edge, with the side that the bound came from.
  };

  struct Move {
    Literal before;
    Index previous;  // The last move of the same side.
    Reason reason;
    Cycle needed = kNotNeeded;  // The strongest part of its bound that the contradiction needs.
  };

  void raise(Literal literal, Reason reason);
  void pass_on(std::size_t first, std::size_t end);
  void apply_cost(Cost limit);
  void need(Literal literal);
  [[nodiscard]] Cycle least_overlap(const Demand& demand, Window interval) const;

  Network* network_;
  std::optional<Cost> limit_;
  cp::Bounds bounds_;
  std::vector<Move> moves_;
  std::vector<Index> latest_;  // For each side, its last move.
  boost::dynamic_bitset<> awake_;
  std::optional<Index> empty_side_;  // It has passed the other side of its window.
  bool refuted_directly_ = false;
  std::uint64_t ticks_ = 0;
};

}  // namespace supersched::certifier
