// G* (Chekuri et al.), as Chase et al. state it. The critical-path heuristic schedules the block.
// An exit's rank is its cycle there, divided by the weight of it and the exits before it. Exits
// are then retired lowest rank first, each with those of its predecessors that are left.
//
// Russell's example takes the highest rank first, which retires the least deserving exit; we do
// not. His algorithm 3.4 gives the tie-break: an instruction's cycle in the critical-path schedule
// of its own part of the graph.
#include <numeric>

#include "heuristics/priorities/first_exits.hpp"
#include "heuristics/priorities/priorities.hpp"

namespace supersched {
namespace {

/// Schedules parts of a problem by the critical-path heuristic, each as if it were all there is.
class PartScheduler {
 public:
  explicit PartScheduler(const Problem& whole)
      : whole_(&whole), place_(whole.size(), kOutside), cycles_(whole.size()) {
    part_.kinds = whole.kinds;
    part_.reservations = whole.reservations;
    part_.capacity = whole.capacity;
  }

  /// `members` are in source order, and all lead to one exit among them.
  void schedule(std::span<const Index> members) {
    extract(members);
    const std::optional<Schedule> cycles = run_chooser(part_, critical_path_chooser(part_));
    for (const Index i : members) {
      if (cycles) cycles_[i] = (*cycles)[place_[i]];
      place_[i] = kOutside;
    }
  }

  /// Each node's cycle in the last part that it was in.
  [[nodiscard]] const Schedule& cycles() const { return cycles_; }

 private:
  static constexpr Index kOutside = -1;

  void extract(std::span<const Index> members) {
    part_.nodes.clear();
    for (const Index i : members) {
      place_[i] = part_.size();
      part_.nodes.push_back({whole_->nodes[i].kind, whole_->nodes[i].latency, 1, false});
    }
    edges_.clear();
    for (const Index i : members) {
      for (const auto [next, latency] : whole_->graph.successors(i)) {
        if (place_[next] != kOutside) edges_.push_back({place_[i], place_[next], latency});
      }
    }
    part_.instruction_count = part_.size();
    part_.graph = Graph(part_.size(), edges_);
    part_.exits = {{part_.graph.order().back(), 1}};
  }

  const Problem* whole_;
  Problem part_;
  std::vector<Index> place_;
  std::vector<Edge> edges_;
  Schedule cycles_;
};

/// The exits that are retired in their own right, in order. Any other has an exit of lower rank
/// after it, and goes with that one. Of equal ranks the first exit is taken.
std::vector<Index> retired_exits(const Problem& problem, const Schedule& cycles) {
  std::vector<Cost> weight_so_far;
  weight_so_far.reserve(problem.exits.size());
  Cost sum = 0;
  for (const Exit& exit : problem.exits) weight_so_far.push_back(sum += exit.weight);
  const auto ranks_lower = [&](Index a, Index b) {
    return cycles[problem.exits[a].node] * weight_so_far[b] <
           cycles[problem.exits[b].node] * weight_so_far[a];
  };
  std::vector<Index> retired;
  for (Index k = 0; k < count_of(problem.exits); ++k) {
    while (!retired.empty() && ranks_lower(k, retired.back())) retired.pop_back();
    retired.push_back(k);
  }
  return retired;
}

}  // namespace

Chooser g_star_chooser(const Problem& problem) {
  PartScheduler scheduler(problem);
  std::vector<Index> all(problem.size());
  std::iota(all.begin(), all.end(), 0);
  scheduler.schedule(all);

  const std::vector<Index> retired = retired_exits(problem, scheduler.cycles());
  std::vector<Index> part_of(problem.size());
  if (retired.size() > 1) {
    const std::vector<Index> first = first_exits(problem);
    std::vector<std::vector<Index>> parts(retired.size());
    for (const Index i : all) {
      part_of[i] =
          static_cast<Index>(std::ranges::lower_bound(retired, first[i]) - retired.begin());
      parts[part_of[i]].push_back(i);
    }
    for (const std::vector<Index>& part : parts) {
      if (!part.empty()) scheduler.schedule(part);
    }
  }
  return choose_greatest(
      [part_of = std::move(part_of), cycles = scheduler.cycles()](const ListState&, Index node) {
        return std::pair(-part_of[node], -cycles[node]);
      });
}

}  // namespace supersched
