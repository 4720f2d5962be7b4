// Longest latency paths: the bound that ignores resources, and the base of all the others.
#pragma once

#include <span>
#include <vector>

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
  /// The longest latency paths.
  explicit Tails(const Problem& problem);

  /// Indexed by node, and negative for those with no path to the `k`th exit.
  [[nodiscard]] std::span<const Cycle> to_exit(Index k) const {
    return std::span(cycles_).subspan(k * size_, size_);
  }
  [[nodiscard]] std::span<Cycle> to_exit(Index k) {
    return std::span(cycles_).subspan(k * size_, size_);
  }
  /// The critical-path distance of each node.
  [[nodiscard]] std::span<const Cycle> to_last_exit() const {
    return std::span(cycles_).last(size_);
  }

 private:
  std::size_t size_;
  std::vector<Cycle> cycles_;
};

}  // namespace supersched
