// The operation-driven scheduler (Sweany and Beaty, section 2). Where the list scheduler fills one
// cycle after another, this takes one instruction after another and finds each a cycle.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "models/deadline.hpp"
#include "models/pipeline_order.hpp"
#include "models/problem.hpp"
#include "models/register_table.hpp"
#include "models/resource_table.hpp"
#include "models/side_constraints.hpp"
#include "models/technique.hpp"

namespace supersched {

inline constexpr Technique kPlacing{
    "placing",
    kSideConstraints.with({Rule::kPins, Rule::kPinsAhead, Rule::kTree, Rule::kPipeline})};

/// Some order of the nodes gives an optimal schedule: that of the cycles in one. On a pipeline
/// the order is the schedule, and no node goes back to fill a gap.
///
/// It keeps register limits if the order does so with one node to a cycle, and knows no other side
/// constraint. Under any of them, what it gives must be checked.
class Placer {
 public:
  /// The pins fit together. Looking for gaps takes quadratic time on a wide block, so once the
  /// deadline has passed, each node goes no earlier than the last on its unit and path.
  explicit Placer(const Problem& problem, Deadline deadline = Deadline())
      : problem_(&problem), deadline_(deadline), resources_(problem), cycles_(problem.size()) {
    if (problem.has(Rule::kRegisters)) registers_.emplace(*problem.values, problem.size());
    start();
  }

  /// Takes away everything but the pins.
  void clear(Deadline deadline = Deadline()) {
    deadline_ = deadline;
    last_on_unit_.clear();
    resources_.clear();
    if (registers_) registers_->clear();
    start();
  }

  /// Gives a node, after its predecessors, the first cycle from `first` on that they and the
  /// resources allow. False if that breaks a pin, or on a pipeline the problem's `from`.
  bool place(Index node, Cycle first = 1) {
    if (run_) return run_->place(node);
    const Node& facts = problem_->nodes[node];
    const Cycle cycle =
        problem_->graph.earliest_after(node, cycles_, std::max(first, facts.release));
    if (facts.pinned && cycle > facts.release) return false;
    if (facts.pinned) return put(node, cycle);
    Cycle fit = deadline_.passed() ? hurried_fit(node, cycle) : resources_.first_fit(node, cycle);
    if (registers_) fit = take_registers(node, fit);
    resources_.reserve(node, cycles_[node] = fit);
    deadline_.passes_after(static_cast<std::uint64_t>(fit - cycle) * paths_);
    return true;
  }

  /// Gives a node a cycle that is known to be free, in any order. False on a pipeline, where only
  /// its place in the order can give it one.
  bool put(Index node, Cycle cycle) {
    if (run_) return false;
    cycles_[node] = cycle;
    if (registers_) registers_->reserve(node, cycle);
    if (!problem_->nodes[node].pinned) resources_.reserve(node, cycle);
    return true;
  }

  /// Those of the nodes placed since clear() are meaningful.
  [[nodiscard]] const Schedule& cycles() const { return run_ ? run_->cycles() : cycles_; }

  /// Places every node in the graph's order. There is no schedule only if a pin or a side
  /// constraint was broken.
  [[nodiscard]] std::optional<Schedule> place_in_source_order() && {
    for (const Index i : problem_->graph.order()) {
      if (!place(i)) return std::nullopt;
    }
    if (!keeps_side_constraints(*problem_, cycles_)) return std::nullopt;
    return run_ ? Schedule(run_->cycles()) : std::move(cycles_);
  }

 private:
  /// Gives the first cycle from `fit` on that has registers as well as units.
  Cycle take_registers(Index node, Cycle fit) {
    for (Cycle free = 0; (free = registers_->first_fit(node, fit)) != fit;)
      fit = resources_.first_fit(node, free);
    registers_->reserve(node, fit);
    return fit;
  }

  Cycle hurried_fit(Index node, Cycle cycle) {
    if (!problem_->is_real(node)) return cycle;
    if (!problem_->on_path_to(std::exchange(last_placed_, node), node)) last_on_unit_.clear();
    last_on_unit_.resize(problem_->resource_count());
    Cycle& last = last_on_unit_[problem_->kind_of(node).unit];
    return last = resources_.first_fit(node, std::max(cycle, last));
  }

  void start() {
    if (problem_->has(Rule::kPipeline)) return static_cast<void>(run_.emplace(*problem_));
    for (Index i = 0; problem_->has(Rule::kPins) && i < problem_->size(); ++i) {
      if (problem_->nodes[i].pinned) resources_.reserve(i, problem_->nodes[i].release);
    }
  }

  const Problem* problem_;
  Deadline deadline_;
  Index paths_ = problem_->tree.path_count();
  std::vector<Cycle> last_on_unit_;
  Index last_placed_ = 0;
  ResourceTable resources_;
  std::optional<RegisterTable> registers_;
  Schedule cycles_;
  std::optional<PipelineRun> run_;
};

}  // namespace supersched
