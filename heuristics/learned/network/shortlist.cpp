#include "heuristics/learned/network/shortlist.hpp"

#include <tuple>
#include <utility>

#include "models/limits.hpp"

namespace supersched {
namespace {

/// A contender whose tails are this much shorter than a critical leader's is not weighed.
constexpr Cycle kDistant = 2;
/// With the next exit further off than this, the estimates see too little to be worth their time.
constexpr Cycle kFarthestExit = 128;
/// With candidates for more cycles than this, their successors are not worth counting.
constexpr int kCrowdedCycles = 2;

bool is_pipelined(const Problem& problem, Index node) {
  return problem.kind_of(node).occupancy == 1;
}

/// Waiting can beat only instructions that are not pipelined, and only for one that is on its way.
bool may_wait(const ListState& state, std::span<const Index> candidates) {
  return std::ranges::none_of(candidates,
                              [&](Index i) { return is_pipelined(state.problem(), i); }) &&
         state.can_wait() && candidates.size() == state.ready().size() &&
         state.available().size() > state.ready().size();
}

/// Finds the units that have at least two instructions to go on with in this cycle or the next.
ResourceSet units_with_a_queue(const ListState& state) {
  ResourceSet once = 0;
  ResourceSet twice = 0;
  for (const Index i : state.available()) {
    if (state.problem().kind_of(i).serializing || state.earliest(i) > state.now() + 1) continue;
    twice |= once & unit_of(state.problem(), i);
    once |= unit_of(state.problem(), i);
  }
  return twice;
}

}  // namespace

Shortlist Shortlister::operator()(const ListState& state, std::span<const Index> candidates) {
  const Problem& problem = state.problem();
  const bool waits = may_wait(state, candidates);
  if (candidates.size() == 1 && !waits) return Shortlist(candidates.front());
  const ResourceSet contested = contested_resources(state, candidates);
  // The order of the ready list depends on how the state was reached, so it must decide nothing.
  Index uncontested = problem.size();
  for (const Index i : candidates) {
    if ((resources_of(problem, i) & contested) == 0) uncontested = std::min(uncontested, i);
  }
  if (uncontested < problem.size()) return Shortlist(uncontested);

  if (!exits_) {
    exits_.emplace(problem);
    contenders_.reserve(2 * std::size_t{kMostOptions});
  }
  exits_->watch(state);
  if (exits_->watched().empty()) return Shortlist(std::ranges::min(candidates));
  const bool has_several_units = problem.resource_count() - 1 > 1;  // The last is the issue slots.
  starved_units_ = has_several_units ? ~units_with_a_queue(state) : 0;
  contenders_.clear();
  for (const Index i : candidates) admit(i);
  if (!waits) keep_one_contest(problem, contested);
  return contenders_.size() == 1 && !waits ? Shortlist(contenders_.front().node)
                                           : rank(state, waits);
}

/// A resource is contested if it cannot take all the candidates and what they would make ready at
/// once, or if a candidate would hold it beyond this cycle.
ResourceSet Shortlister::contested_resources(const ListState& state,
                                             std::span<const Index> candidates) {
  const Problem& problem = state.problem();
  if (kinds_.empty()) {
    kinds_.resize(problem.kinds.size());
    for (Index k = 0; k < count_of(kinds_); ++k) {
      for (const Reservation& use : problem.reservations_of(problem.kinds[k])) {
        kinds_[k].resources |= ResourceSet{1} << use.resource;
      }
    }
  }
  // A pipeline's reservations tell only part of the story.
  if (problem.pipeline || problem.capacity.back() == 1) return ~ResourceSet{0};
  for (const Index i : candidates) {
    ++kinds_[problem.nodes[i].kind].candidates;
    if (count_of(candidates) > kCrowdedCycles * problem.capacity.back()) continue;
    for (const Arc& arc : problem.graph.successors(i)) {
      kinds_[problem.nodes[arc.node].kind].candidates += static_cast<int>(
          arc.latency == 0 && state.unscheduled_predecessors(arc.node) == 1 &&
          state.earliest(arc.node) <= state.now() && !problem.kind_of(arc.node).serializing);
    }
  }
  std::array<int, limits::kUnitKinds + 1> demand{};
  ResourceSet contested = 0;
  for (Index k = 0; k < count_of(kinds_); ++k) {
    const int count = std::exchange(kinds_[k].candidates, 0);
    if (count == 0) continue;
    for (const auto [resource, offset, length, amount] :
         problem.reservations_of(problem.kinds[k])) {
      demand[resource] += count * amount;
      const int room = problem.capacity[resource] - state.resources().taken(resource, state.now());
      contested |= ResourceSet{demand[resource] > room || offset + length > 1} << resource;
    }
  }
  return contested;
}

/// Keeps the contenders that no other dominates.
void Shortlister::admit(Index node) {
  for (const Contender& contender : contenders_) {
    if (dominates(contender.node, node)) return;
  }
  std::erase_if(contenders_,
                [&](const Contender& contender) { return dominates(node, contender.node); });
  contenders_.push_back({node});
}

Shortlister::Lead Shortlister::lead_of(Index first, Index second) const {
  Lead lead{kNever, 0};
  for (const WatchedExit& exit : exits_->watched()) {
    const Cycle cycles = exit.load.tail(first) - exit.load.tail(second);
    lead.least = std::min(lead.least, exit.load.tail(second) < 0 ? kNever : cycles);
    lead.most = std::max(lead.most, cycles);
  }
  return lead;
}

/// `first` dominates if it is further from each exit that `second` precedes, and either has the
/// same load or serializes. Where they are level, it must have as many descendants, and as long a
/// latency and chain. And `second` must not be the one to bring work to a unit that is short of it.
bool Shortlister::dominates(Index first, Index second) const {
  const Workload& workload = exits_->workload();
  const KindLoad& load = workload.load(first);
  const Workload::Facts& a = workload.facts(first);
  const Workload::Facts& b = workload.facts(second);
  if (load.same_load != workload.load(second).same_load) {
    return load.serializing && load.occupancy == 1 && workload.load(second).occupancy == 1 &&
           lead_of(first, second).is_clear();
  }
  if ((b.feeds & ~a.feeds & starved_units_) != 0) return false;
  const Lead lead = lead_of(first, second);
  if (lead.least < 0 || lead.is_clear()) return lead.is_clear();
  const ExitLoad& last = exits_->watched().back().load;
  const bool as_deep =
      last.depth(first) >= last.depth(second) || workload.problem().capacity.back() == 1;
  return as_deep && a.descendants >= b.descendants && a.latency >= b.latency &&
         (lead.most > 0 || a.descendants > b.descendants || a.latency > b.latency ||
          first < second);
}

/// Contests for different units are settled one at a time. Those with a pipelined instruction go
/// first, so that waiting is weighed last, and the most urgent first among them.
void Shortlister::keep_one_contest(const Problem& problem, ResourceSet contested) {
  const ExitLoad& last = exits_->watched().back().load;
  const Index leader =
      std::ranges::max(contenders_, {}, [&](const Contender& r) {
        return std::tuple(is_pipelined(problem, r.node), last.tail(r.node), -r.node);
      }).node;
  const ResourceSet prize = resources_of(problem, leader) & contested;
  std::erase_if(contenders_,
                [&](const Contender& r) { return (resources_of(problem, r.node) & prize) == 0; });
}

/// A leader with no slack before the last exit goes ahead of any contender that is well behind it.
void Shortlister::drop_distant(Cycle length) {
  const Index leader = contenders_.front().node;
  if (exits_->watched().back().load.tail(leader) < length ||
      exits_->workload().load(leader).occupancy > 1) {
    return;
  }
  std::erase_if(contenders_, [&](const Contender& r) {
    return r.node != leader && lead_of(leader, r.node).least >= kDistant;
  });
}

/// Ranks by DHASY's formula on the current estimates, but keeps the contender with least slack.
Shortlist Shortlister::rank(const ListState& state, bool waits) {
  exits_->count(state);
  const CycleLoad cycle_load(exits_->workload(), state);
  const Cycle length = exits_->watched().back().load.rough_bound(cycle_load);
  for (const WatchedExit& exit : exits_->watched()) {
    const Cycle bound = exit.load.rough_bound(cycle_load);
    for (Contender& contender : contenders_) {
      const Cycle tail = exit.load.tail(contender.node);
      contender.priority +=
          tail < 0 ? 0 : exit.weight * static_cast<float>(length + 1 - bound + tail);
      contender.slack = std::min(contender.slack, bound - tail);
    }
  }
  std::ranges::sort(contenders_, {},
                    [](const Contender& r) { return std::pair(-r.priority, r.node); });
  if (!waits && exits_->watched().front().load.rough_bound(cycle_load) > kFarthestExit) {
    return Shortlist(contenders_.front().node);
  }
  drop_distant(length);
  const auto tightest = std::ranges::min_element(contenders_, {}, &Contender::slack);
  if (tightest != contenders_.begin()) std::rotate(contenders_.begin() + 1, tightest, tightest + 1);

  Shortlist list(contenders_.front().node);
  const Index room = std::min(count_of(contenders_), kMostOptions - static_cast<Index>(waits));
  while (list.size < room) list.add(contenders_[list.size].node);
  if (waits) list.add(std::nullopt);
  return list;
}

}  // namespace supersched
