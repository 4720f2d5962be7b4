// Longest latency paths: the bound that ignores resources, and the base of all the others.
// It holds under any rule, since every schedule keeps its edges.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "models/deadline.hpp"
#include "models/problem.hpp"

namespace supersched {

/// The distance between nodes that no path joins. Adding real distances leaves it negative.
inline constexpr Cycle kNoPath = -kNever;

/// Each node's first possible cycle, from releases and latencies alone.
std::vector<Cycle> earliest_cycles(const Problem& problem);

/// Each node's last possible cycle, from the pins after it and latencies alone; about kNever if
/// no pin follows it.
std::vector<Cycle> latest_cycles(const Problem& problem);

/// For each exit, the least number of cycles from each node to it.
class Tails {
 public:
  Tails() = default;
  /// The longest latency paths. Exits that the deadline leaves out know of no path at all.
  explicit Tails(const Problem& problem, Deadline deadline = Deadline());

  /// Indexed by node, and negative for those with no path to the `k`th exit.
  [[nodiscard]] std::span<const Cycle> to_exit(Index k) const {
    return std::span(cycles_).subspan(start_of(k), size_);
  }
  [[nodiscard]] std::span<Cycle> to_exit(Index k) {
    return std::span(cycles_).subspan(start_of(k), size_);
  }
  /// The critical-path distance of each node.
  [[nodiscard]] std::span<const Cycle> to_last_exit() const {
    return std::span(cycles_).last(size_);
  }

 private:
  /// Those that were left out share the last row.
  [[nodiscard]] std::size_t start_of(Index k) const {
    return std::min(k * size_, cycles_.size() - size_);
  }

  std::size_t size_ = 0;
  std::vector<Cycle> cycles_;
};

}  // namespace supersched
