#include "bounds/register_edges.hpp"

#include <algorithm>
#include <utility>

#include "bounds/edge_lengthening.hpp"
#include "bounds/reachability.hpp"
#include "models/live_ranges.hpp"

namespace supersched {
namespace {

class RegisterEdgeFinder {
 public:
  RegisterEdgeFinder(const Problem& problem, Budget& budget)
      : problem_(&problem),
        values_(problem.values.get()),
        budget_(&budget),
        paths_(problem.graph) {}

  /// False if there is no schedule. It stops early if the budget runs out.
  bool run() {
    constexpr int kRounds = 4;
    for (Index round = 0, known = -1;
         round < kRounds && std::exchange(known, count_of(found)) < count_of(found); ++round) {
      for (const Index node : problem_->graph.order()) {
        if (budget_->exhausted()) return true;
        if (!look_at(node)) return false;
      }
    }
    return true;
  }

  std::vector<Edge> found;

 private:
  [[nodiscard]] bool is_defined_by(const LiveRange& range, Index node) const {
    return range.def == kNoNode || contains(paths_.closure(range.def), node);
  }

  [[nodiscard]] bool outlasts(const LiveRange& range, Index node) const {
    const auto is_later = [&](Index use) { return contains(paths_.strictly_after(node), use); };
    return range.live_out || range.def == node ||
           std::ranges::any_of(values_->uses_of(range), is_later);
  }

  bool look_at(Index node) {
    budget_->charge(2 * values_->ranges.size());
    PerFile room = values_->limits;
    half_live_.clear();
    for (const LiveRange& range : values_->ranges) {
      const bool defined = is_defined_by(range, node);
      if (defined != outlasts(range, node)) {
        half_live_.emplace_back(&range, defined);
      } else if (defined && --room[range.file] < 0) {
        return false;
      }
    }
    return std::ranges::all_of(half_live_, [&](const auto& value) {
      const auto [range, defined] = value;
      if (room[range->file] > 0) return true;
      if (!defined) return add(node, range->def, 1);
      return std::ranges::all_of(values_->uses_of(*range),
                                 [&](Index use) { return add(use, node, 0); });
    });
  }

  /// False if the edge contradicts the others. Between two nodes that must share a cycle it is left
  /// out, since the graph can have no cycle.
  bool add(Index from, Index to, Cycle latency) {
    if (contains(latency > 0 ? paths_.strictly_after(from) : paths_.closure(from), to)) return true;
    if (contains(paths_.closure(to), from))
      return latency == 0 && !contains(paths_.strictly_after(to), from);
    latency = first_clear_distance(*problem_, from, to, latency);
    found.push_back({from, to, latency});
    for (Index i = 0; i < problem_->size(); ++i) {
      if (contains(paths_.closure(i), from))
        paths_.inherit(i, to, latency > 0 || contains(paths_.strictly_after(i), from));
    }
    budget_->charge(problem_->size() * words_for(problem_->size()));
    return true;
  }

  const Problem* problem_;
  const LiveRanges* values_;
  Budget* budget_;
  Reachability paths_;
  std::vector<std::pair<const LiveRange*, bool>>
      half_live_;  // Each is defined, or else needed later.
};

}  // namespace

EdgesFound add_register_edges(Problem& problem, Budget& budget) {
  constexpr Index kMostNodesToOrder = 2048;
  if (problem.size() > kMostNodesToOrder) return EdgesFound::kNone;
  RegisterEdgeFinder finder(problem, budget);
  if (!finder.run()) return EdgesFound::kNoSchedule;
  if (finder.found.empty()) return EdgesFound::kNone;
  for (Index i = 0; i < problem.size(); ++i) {
    for (const Arc& arc : problem.graph.successors(i))
      finder.found.push_back({i, arc.node, arc.latency});
  }
  problem.graph = Graph(problem.size(), finder.found);
  if (problem.has(Rule::kPins)) problem.pin(problem.pins());  // A pin may wait for a free node now.
  return EdgesFound::kSome;
}

}  // namespace supersched
