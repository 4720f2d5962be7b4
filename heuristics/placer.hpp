// The operation-driven scheduler (Sweany and Beaty, section 2). Where the list scheduler fills one
// cycle after another, this takes one instruction after another and finds each a cycle.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "models/pipeline_order.hpp"
#include "models/problem.hpp"
#include "models/resource_table.hpp"

namespace supersched {

/// Some order of the nodes gives an optimal schedule: that of the cycles in one. On a pipeline
/// the order is the schedule, and no node goes back to fill a gap.
class Placer {
 public:
  /// The pins fit together.
  explicit Placer(const Problem& problem)
      : problem_(&problem), pins_(problem), resources_(problem), cycles_(problem.size()) {
    for (Index i = 0; i < problem.size(); ++i) {
      if (problem.nodes[i].pinned) pins_.reserve(i, problem.nodes[i].release);
    }
    clear();
  }

  /// Takes away everything but the pins.
  void clear() {
    resources_ = pins_;
    if (problem_->pipeline) run_.emplace(*problem_);
  }

  /// Gives a node, after its predecessors, the first cycle that they and the resources allow.
  /// False if the node is pinned and they are too late for it.
  bool place(Index node) {
    if (run_) return run_->place(node);
    const Node& facts = problem_->nodes[node];
    Cycle cycle = facts.release;
    for (const Arc& arc : problem_->graph.predecessors(node)) {
      cycle = std::max(cycle, cycles_[arc.node] + arc.latency);
    }
    if (facts.pinned && cycle > facts.release) return false;
    put(node, facts.pinned ? cycle : resources_.first_fit(node, cycle));
    return true;
  }

  /// Gives a node a cycle that is known to be free.
  void put(Index node, Cycle cycle) {
    if (run_) return static_cast<void>(run_->place(node));
    cycles_[node] = cycle;
    if (!problem_->nodes[node].pinned) resources_.reserve(node, cycle);
  }

  /// Those of the nodes placed since clear() are meaningful.
  [[nodiscard]] const Schedule& cycles() const { return run_ ? run_->cycles() : cycles_; }

 private:
  const Problem* problem_;
  ResourceTable pins_;
  ResourceTable resources_;
  Schedule cycles_;
  std::optional<PipelineRun> run_;
};

}  // namespace supersched
