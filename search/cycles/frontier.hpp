// A partial schedule, reduced to what still matters to the rest of it.
#pragma once

#include <array>
#include <span>

#include <boost/container/small_vector.hpp>

#include "models/limits.hpp"
#include "search/ranked_problem.hpp"

namespace supersched::cycles {

/// The node issues in `cycle` or later.
struct Release {
  Index node;
  Cycle cycle;
};

/// An instruction that has issued takes `amount` of the resource in every cycle before `until`.
struct Hold {
  Index resource;
  Cycle until;
  int amount;
};

/// One bit for each resource.
using ResourceSet = std::uint64_t;

inline bool has_resource(ResourceSet set, Index resource) { return (set >> resource & 1) != 0; }

/// What is free of each resource in one cycle. Holds only ever end, so an instruction that fits in
/// its first cycle fits in all.
class Room {
 public:
  Room(const Problem& problem, std::span<const Hold> holds) : problem_(&problem) {
    std::ranges::copy(problem.capacity, free_.begin());
    for (const Hold& hold : holds) free_[hold.resource] -= hold.amount;
  }

  /// The first resource that the node needs more of, or kNoNode if it fits.
  [[nodiscard]] Index lacking(Index node) const {
    for (const Reservation& use : problem_->reservations_of(node)) {
      if (use.offset == 0 && use.amount > free_[use.resource]) return use.resource;
    }
    return kNoNode;
  }
  [[nodiscard]] bool fits(Index node) const { return lacking(node) == kNoNode; }

  void take(Index node) {
    for (const Reservation& use : problem_->reservations_of(node)) {
      if (use.offset == 0) free_[use.resource] -= use.amount;
    }
  }

 private:
  const Problem* problem_;
  std::array<int, limits::kUnitKinds + 1> free_;
};

class Frontier {
 public:
  /// The frontier at which `start` begins: the unranked problem, with any pins but none ahead.
  Frontier(const RankedProblem& ranked, const Problem& start);
  /// The frontier in cycle 0, with only one node and its descendants to come. The problem has one
  /// exit.
  Frontier(const RankedProblem& ranked, Index node);

  [[nodiscard]] Cycle now() const { return now_; }
  /// The first exit that has not issued.
  [[nodiscard]] Index open_exit() const { return open_exit_; }
  [[nodiscard]] bool finished() const { return open_exit_ == ranked_->exit_count(); }
  /// The cost of the exits that have issued.
  [[nodiscard]] Cost paid() const { return paid_; }

  [[nodiscard]] NodeSet remaining() const { return set(kRemaining); }
  /// The remaining nodes whose predecessors have issued, and whose latencies are over.
  [[nodiscard]] NodeSet ready() const { return set(kReady); }
  /// The remaining nodes that an issued one keeps from issuing now.
  [[nodiscard]] std::span<const Release> delayed() const {
    return {delayed_.data(), delayed_.size()};
  }
  [[nodiscard]] Cycle release(Index node) const {
    if (!contains(set(kDelayed), node)) return now_;
    return std::ranges::find(delayed(), node, &Release::node)->cycle;
  }
  /// The first cycle from `known` on that the delayed nodes allow an exit with these tails.
  Cycle after_latencies(std::span<const Cycle> tails, Cycle known, std::uint64_t& ticks) const {
    for (const auto [node, cycle] : delayed_) known = std::max(known, cycle + tails[node]);
    ticks += 2 + delayed_.size() / 2;
    return known;
  }

  [[nodiscard]] std::span<const Hold> holds() const { return {holds_.data(), holds_.size()}; }
  [[nodiscard]] Room room() const { return {ranked_->problem(), holds()}; }
  /// How much of the resource is held in a cycle, now or later.
  [[nodiscard]] int held(Index resource, Cycle cycle) const;
  [[nodiscard]] Backlog backlog(Index resource) const;
  /// Where to start scanning a work list of an open exit.
  [[nodiscard]] Index list_start(Index list) const { return list_starts_[list]; }

  /// Keeps a remaining node from issuing before `cycle`.
  void delay(Index node, Cycle cycle);
  /// Issues a ready node now.
  void issue(Index node) { issue_in(node, now_); }
  /// Ends a cycle. If nothing could issue in it, goes on to the next in which something changes.
  void advance(bool idle);

 private:
  enum Set : std::uint8_t { kRemaining, kReady, kDelayed };

  [[nodiscard]] NodeSet set(Set which) const { return {sets_.data() + which * words_, words_}; }
  MutableNodeSet set(Set which) { return {sets_.data() + which * words_, words_}; }
  [[nodiscard]] bool unblocked(Index node) const;
  void issue_in(Index node, Cycle cycle);
  void move_to(Cycle cycle);

  const RankedProblem* ranked_;
  std::size_t words_ = ranked_->words();
  Cycle now_;
  Index open_exit_ = 0;
  Cost paid_ = 0;
  // Each node of the search copies these, so the usual sizes need no allocation.
  boost::container::small_vector<Word, 12> sets_;
  boost::container::small_vector<Release, 16> delayed_;
  boost::container::small_vector<Hold, 4> holds_;
  boost::container::small_vector<Index, 16> list_starts_;
};

}  // namespace supersched::cycles
