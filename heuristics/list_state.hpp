// A list scheduler between two decisions.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "heuristics/guards/guard.hpp"
#include "models/pipeline.hpp"
#include "models/problem.hpp"
#include "models/resource_table.hpp"
#include "models/technique.hpp"

namespace supersched {

inline constexpr Technique kListScheduling{
    "list-scheduling",
    kSideConstraints.with({Rule::kPins, Rule::kPinsAhead, Rule::kTree, Rule::kPipeline})};

/// Starts in the problem's `from` cycle, with its pins in place. It always rests in a cycle in
/// which something is ready, unless it is finished or stuck. Copy it to try a choice out.
///
/// On a pipeline, an instruction is ready if it would issue now were it the next in the order. The
/// pipeline never idles by choice, so to wait is to put next an instruction that stalls.
///
/// It does not know the side constraints, so that it can reach every schedule that keeps them.
class ListState {
 public:
  explicit ListState(const Problem& problem) : ListState(problem, false) {}
  /// In this one, only what a Guard lets pass is ready. It is what heuristics run on.
  static ListState guarded(const Problem& problem) {
    return {problem, problem.has_side_constraints()};
  }

  [[nodiscard]] const Problem& problem() const { return *problem_; }
  [[nodiscard]] Cycle now() const { return now_; }
  /// One for each node; kUnscheduled for those still to come.
  [[nodiscard]] const Schedule& cycles() const { return cycles_; }
  [[nodiscard]] const ResourceTable& resources() const { return resources_; }
  /// The instructions that can legally issue now, in no particular order.
  [[nodiscard]] std::span<const Index> ready() const {
    return std::span(available_).first(ready_count_);
  }
  /// The unscheduled instructions whose predecessors are all scheduled; ready() comes first.
  [[nodiscard]] std::span<const Index> available() const { return available_; }
  /// The first cycle that the node's release and scheduled predecessors allow.
  [[nodiscard]] Cycle earliest(Index node) const { return progress_[node].earliest; }
  /// The first cycle that its scheduled predecessors alone allow.
  [[nodiscard]] Cycle operands_ready(Index node) const;
  [[nodiscard]] Index unscheduled_predecessors(Index node) const { return progress_[node].waiting; }

  [[nodiscard]] bool finished() const { return available_.empty() && !stuck_; }
  /// A pin is broken already, an available instruction has missed its last cycle before one, or the
  /// guard sees no way on.
  [[nodiscard]] bool stuck() const { return stuck_; }
  /// Whether there is a decision to make.
  [[nodiscard]] bool running() const { return !available_.empty() && !stuck_; }

  /// False on a pipeline in which no available instruction would stall. Under a guard it is false
  /// if something is due, or if waiting would change nothing.
  [[nodiscard]] bool can_wait() const { return can_wait_ && (!guard_ || next_change() != kNever); }
  /// On a pipeline, whether an available instruction may come next, and would issue after now.
  [[nodiscard]] bool stalls(Index node) const { return cycle_if_next(node) > now_; }
  /// About what the next decision may cost.
  [[nodiscard]] std::uint64_t ticks_per_step() const {
    const std::size_t guarding = guard_ ? 4 * cycles_.size() + problem_->graph.edge_count() : 0;
    return (4 * available_.size() + 100) * problem_->tree.path_count() + guarding;
  }
  /// The next cycle in which a latency or a hold may end; kNever if there is none.
  [[nodiscard]] Cycle next_change() const;

  /// The choices so far, as pins.
  [[nodiscard]] Partial partial() const;

  /// Issues a ready instruction now.
  void issue(Index node);
  /// Issues nothing more in this cycle. If it cannot wait, the first ready instruction issues.
  void wait();

  [[nodiscard]] Schedule take_cycles() && { return std::move(cycles_); }

 private:
  struct Progress {
    Cycle earliest;
    Index waiting;
  };

  ListState(const Problem& problem, bool with_guard);

  void place_pins();
  void start_pipeline();
  void take(Index node);
  void release_successors(Index node);
  void make_available(Index node);
  void find_ready();
  void find_ready_under_guard();
  void find_ready_in_pipeline();
  [[nodiscard]] Cycle cycle_if_next(Index node) const;
  [[nodiscard]] bool too_late_for_a_pin(Index node) const;

  const Problem* problem_;
  Cycle now_;
  Schedule cycles_;
  std::vector<Progress> progress_;
  ResourceTable resources_;
  std::vector<Index> available_;
  std::size_t ready_count_ = 0;
  bool stuck_ = false;
  bool can_wait_ = true;
  std::optional<PipelineState> pipeline_;
  std::optional<Guard> guard_;
  std::vector<Index> order_;  // Of what has issued; kept only on a pipeline.
};

}  // namespace supersched
