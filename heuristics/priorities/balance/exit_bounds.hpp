// What balance scheduling knows before it starts: a bound for each exit, and for each pair.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "bounds/critical_path.hpp"
#include "bounds/rim_jain.hpp"

namespace supersched {

class ExitBounds {
 public:
  explicit ExitBounds(const Problem& problem);

  /// Langevin and Cerny's, as are the tails.
  [[nodiscard]] std::span<const Cycle> heads() const { return heads_; }
  [[nodiscard]] std::span<const Cycle> to_exit(Index k) const { return tails_.to_exit(k); }

  /// The cycle of the `k`th exit in the cheapest trade-off between it and the `other`.
  Cycle traded_cycle(Index k, Index other);

 private:
  using CyclePair = std::pair<Cycle, Cycle>;

  CyclePair best_trade(Index first, Index second);
  CyclePair cycles_at_distance(Index first, Index second, Cycle distance);

  const Problem* problem_;
  std::vector<Cycle> heads_;
  Tails tails_;
  RimJain relaxation_;
  std::map<std::pair<Index, Index>, CyclePair> trades_;  // Each is worked out when first needed.
};

}  // namespace supersched
