#include "supersched/heuristics/learning/network/shortlist.hpp"

#include "supersched/heuristics/learning/dominance.hpp"
#include "supersched/models/limits.hpp"

namespace supersched {
namespace {

constexpr Index kMostOfOneKind = 4;
/// Rivals further down the ranking are not looked at.
constexpr Index kMostConsidered = 12;

/// A bit for each resource.
using ResourceSet = std::uint64_t;

ResourceSet resources_of(const Problem& problem, Index node) {
  ResourceSet set = 0;
  for (const Reservation& use : problem.reservations_of(node)) {
    set |= ResourceSet{1} << use.resource;
  }
  return set;
}

/// The resources that cannot take all the candidates and what those would make ready at once. One
/// that a candidate would keep beyond this cycle counts too.
ResourceSet contested_resources(const ListState& state, std::span<const Index> candidates) {
  const Problem& problem = state.problem();
  if (problem.pipeline) return ~ResourceSet{0};  // Its reservations tell only part of the story.
  std::array<int, limits::kUnitKinds + 1> demand{};
  ResourceSet contested = 0;
  const auto ask = [&](Index node) {
    for (const auto [resource, offset, length, amount] : problem.reservations_of(node)) {
      demand[resource] += amount;
      const int room = problem.capacity[resource] - state.resources().taken(resource, state.now());
      contested |= ResourceSet{demand[resource] > room || offset + length > 1} << resource;
    }
  };
  for (const Index i : candidates) {
    ask(i);
    for (const Arc& arc : problem.graph.successors(i)) {
      if (arc.latency == 0 && state.unscheduled_predecessors(arc.node) == 1 &&
          state.earliest(arc.node) <= state.now() && !problem.kind_of(arc.node).serializing) {
        ask(arc.node);
      }
    }
  }
  return contested;
}

bool is_pipelined(const Problem& problem, Index node) {
  return problem.kind_of(node).occupancy == 1;
}

/// Waiting can beat only instructions that are not pipelined, and only for one that is on its way.
bool may_wait(const ListState& state, std::span<const Index> candidates) {
  return state.can_wait() && candidates.size() == state.ready().size() &&
         state.available().size() > state.ready().size() &&
         std::ranges::none_of(candidates,
                              [&](Index i) { return is_pipelined(state.problem(), i); });
}

Shortlist only(Index node) { return {.items = {node}, .size = 1}; }

}  // namespace

Shortlist Shortlister::operator()(const ListState& state, std::span<const Index> candidates) {
  const Problem& problem = state.problem();
  const bool waits = may_wait(state, candidates);
  if (candidates.size() == 1 && !waits) return only(candidates.front());
  const ResourceSet contested = contested_resources(state, candidates);
  for (const Index i : candidates) {
    if ((resources_of(problem, i) & contested) == 0) return only(i);
  }

  if (!exits_) exits_.emplace(problem);
  exits_->move_to(state);
  if (exits_->watched().empty()) return only(std::ranges::min(candidates));
  rank(state, candidates);

  // One contest at a time. Pipelined leaders go first, so that waiting is weighed last.
  const auto before = [](const Rival& a, const Rival& b) {
    return a.priority != b.priority ? a.priority > b.priority : a.node < b.node;
  };
  const Index leader =
      std::ranges::min(rivals_, [&](const Rival& a, const Rival& b) {
        const bool pipelined = is_pipelined(problem, a.node);
        return pipelined != is_pipelined(problem, b.node) ? pipelined : before(a, b);
      }).node;
  const ResourceSet prize = resources_of(problem, leader) & contested;
  if (!waits) {
    std::erase_if(rivals_,
                  [&](const Rival& r) { return (resources_of(problem, r.node) & prize) == 0; });
  }
  const Index most_urgent = std::ranges::min(rivals_, [&](const Rival& a, const Rival& b) {
                              return a.slack != b.slack ? a.slack < b.slack : before(a, b);
                            }).node;
  const Index considered = std::min(count_of(rivals_), kMostConsidered);
  std::partial_sort(rivals_.begin(), rivals_.begin() + considered, rivals_.end(), before);

  Shortlist list = only(rivals_.front().node);
  if (most_urgent != rivals_.front().node) offer(list, most_urgent);
  for (Index r = 1; r < considered && list.size < kMostOptions - 1; ++r) {
    if (rivals_[r].node != most_urgent) offer(list, rivals_[r].node);
  }
  if (waits) list.add(std::nullopt);
  return list;
}

/// By DHASY's formula, on the current estimates.
void Shortlister::rank(const ListState& state, std::span<const Index> candidates) {
  const Lanes taken = exits_->workload().taken(state, state.now());
  const Moment moment{state, taken, taken};
  rivals_.clear();
  for (const Index i : candidates) rivals_.push_back({0, kNever, i});
  const Cycle length = exits_->watched().back().load.rough_bound(moment);
  for (const WatchedExit& exit : exits_->watched()) {
    const Cycle bound = exit.load.rough_bound(moment);
    for (Rival& rival : rivals_) {
      const Cycle tail = exit.load.tail(rival.node);
      rival.priority += tail < 0 ? 0 : exit.weight * static_cast<float>(length + 1 - bound + tail);
      rival.slack = std::min(rival.slack, bound - tail);
    }
  }
}

void Shortlister::offer(Shortlist& list, Index node) const {
  const Problem& problem = exits_->workload().problem();
  const auto distance = [&](Index from, Index to) { return exits_->distance(from, to); };
  Index alike = 0;
  for (const Option other : list.options()) {
    if (!other || problem.nodes[*other].kind != problem.nodes[node].kind) continue;
    const bool is_exit = distance(node, node) == 0;
    if (!is_exit && (++alike == kMostOfOneKind || dominates(problem, *other, node, distance)))
      return;
  }
  list.add(node);
}

}  // namespace supersched
