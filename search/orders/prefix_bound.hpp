// The bound at a prefix: each open exit's first cycle, from the moves, the latencies in flight, the
// remaining work and the exit before it. A node issues no sooner than it would if it came next,
// since issuing others frees nothing.
#pragma once

#include <vector>

#include "search/orders/prefix.hpp"

namespace supersched::pipeline {

class PrefixBound {
 public:
  explicit PrefixBound(const Facts& facts);

  /// The least cost of the open exits of a prefix that is not finished.
  Cost compute(const Prefix& prefix, std::uint64_t& ticks);
  /// After compute(): the first cycle of a remaining node, as far as is known at a glance.
  [[nodiscard]] Cycle first_cycle(const Prefix& prefix, Index node) const {
    if (!facts_->problem.is_real(node)) return std::max(prefix.release(node), exit_cycles_[node]);
    return prefix.state().first_cycle(facts_->timing(node), prefix.release(node));
  }

 private:
  Cycle exit_cycle(const Prefix& prefix, Index exit, Cycle known, std::uint64_t& ticks) const;

  const Facts* facts_;
  std::vector<Cycle> exit_cycles_;  // By node.
};

}  // namespace supersched::pipeline
