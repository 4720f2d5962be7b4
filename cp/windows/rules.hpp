// The constraints of the model, each as a rule on windows.
#pragma once

#include <deque>

#include "bounds/critical_path.hpp"
#include "cp/windows/model.hpp"

namespace supersched::windows {

/// Latencies, and each node's tail to each exit. One sweep each way reaches the fixed point.
bool narrow_by_latencies(const Problem& problem, const Tails& tails, std::span<Window> windows);

/// An exit can slip only as far as the cost limit allows with all the others at their first cycle.
bool narrow_by_cost(std::span<const Exit> exits, Cost cost_limit, std::span<Window> windows);

/// Posts rules, and keeps what their propagators point to.
class Rules {
 public:
  void post(Model& model, std::vector<Index> nodes, Rule rule, Gecode::PropCost cost);

  void post_latencies_and_cost(Model& model, const Tails& tails);
  /// The demands never take more than `capacity` in one cycle.
  void post_capacity(Model& model, std::vector<Demand> demands, int capacity);
  /// Issue width, pipelined and non-pipelined units and serializing instructions of a superblock.
  void post_resources(Model& model);

 private:
  struct Posted {
    std::vector<Index> nodes;
    Rule rule;
  };

  std::deque<Posted> posted_;
};

}  // namespace supersched::windows
