// The exact search: cycle by cycle, depth first, learning a reason from every failure.
//
// It drives the spaces itself, since Gecode's engines replay commits when they recompute, and know
// nothing of reasons.
#pragma once

#include <memory>

#include "cp/settings.hpp"
#include "models/slice.hpp"
#include "search/cycles/frontier.hpp"

namespace supersched::cycles {

enum class Answer : std::uint8_t { kFound, kRefuted, kUndecided };

class DepthFirst {
 public:
  DepthFirst(const RankedProblem& ranked, const Settings& settings);
  DepthFirst(const DepthFirst&) = delete;
  DepthFirst& operator=(const DepthFirst&) = delete;
  ~DepthFirst();

  /// Has the unfinished `root` a completion that costs less than `cost`? It stops undecided when
  /// the slice is over or on reaching cycle `give_up_in`; what it learned serves any later call.
  Answer find_below(Frontier root, Cost cost, Slice slice, Cycle give_up_in = kNever);

  /// After kFound: writes the completion's cycles, by original node.
  void write_completion(Schedule& schedule) const;
  /// After kRefuted: the proved bound, at least the cost asked for.
  [[nodiscard]] Cost proved() const { return proved_; }
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

 private:
  class Path;

  std::unique_ptr<Path> path_;
  Cost proved_ = 0;
  std::uint64_t nodes_ = 0;
};

}  // namespace supersched::cycles
