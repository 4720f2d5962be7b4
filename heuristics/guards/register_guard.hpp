// Keeps a list scheduler from running out of registers, as the banker's algorithm keeps a system
// from deadlock (Dijkstra, 1965).
//
// Holding back what exceeds the limit now is not enough: the registers fill with values whose uses
// need one more. So the guard has an order in which the instructions, one to a cycle, stay within
// the limits. An instruction may overtake others only if the rest of that order still does. The
// order's next instruction is always allowed in the end, so the schedule gets finished.
#pragma once

#include <span>
#include <vector>

#include "models/live_ranges.hpp"
#include "models/problem.hpp"

namespace supersched {

class RegisterGuard {
 public:
  /// The problem has values. With `limit_all`, a file that has no limit gets the source order's
  /// peak.
  explicit RegisterGuard(const Problem& problem, bool limit_all = false);

  /// Catches up with a list scheduler. It is quickest if that has gone on from the last call.
  void follow(const Schedule& cycles, Cycle now);
  /// Whether the node may issue in that cycle.
  [[nodiscard]] bool admits(Index node);

  [[nodiscard]] const LiveCounter& counter() const { return counter_; }
  [[nodiscard]] const PerFile& limits() const { return limits_; }

 private:
  /// Issuing a node now changes the pressure in a file, from a place in the order up to its own.
  struct Change {
    Index file;
    Index from;
    int values;
  };

  PerFile take_order(std::span<const Index> order);
  [[nodiscard]] std::vector<Index> frugal_order() const;
  void list_changes(Index node);
  [[nodiscard]] bool keeps_rest_safe(Index node);
  void issue(Index node);
  [[nodiscard]] std::span<int> pressures(Index file) {
    return std::span(pressures_).subspan(file * places_.size(), places_.size());
  }

  const Problem* problem_;
  LiveCounter counter_;
  PerFile limits_;
  int most_defs_ = 0;
  std::vector<Index> order_;
  Index first_open_ = 0;        // All places before this one have issued.
  std::vector<Index> places_;   // Of each node in the order; kNoNode once it has issued.
  std::vector<int> pressures_;  // For each file and place, if the rest issues in order.
  std::vector<std::vector<Index>>
      tight_;  // For each file, the places that one node could overfill.
  std::vector<Index> this_cycle_;
  std::vector<Change> changes_;
};

}  // namespace supersched
