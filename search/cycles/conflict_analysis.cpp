#include "search/cycles/conflict_analysis.hpp"

#include <algorithm>

namespace supersched::cycles {

ConflictAnalysis::ConflictAnalysis(const RankedProblem& ranked)
    : ranked_(&ranked),
      required_(ranked.size()),
      named_(ranked.words()),
      after_now_(ranked.words()) {}

void ConflictAnalysis::require(Index node, Cycle cycle, Cycle now) {
  const Cycle before = contains(named_, node) ? required_[node] : -kNever;
  if (cycle <= before) return;
  include(named_, node);
  required_[node] = cycle;
  if (cycle >= now && before < now) unite(after_now_, ranked_->strictly_after(node));
}

bool ConflictAnalysis::implied(Index node, Cycle cycle, Cycle now) const {
  return cycle <= now + 1 && contains(after_now_, node);
}

void ConflictAnalysis::take_required(std::vector<Release>& releases) {
  releases.clear();
  for_each_member(named_, [&](Index node) { releases.push_back({node, required_[node]}); });
  clear(named_);
  clear(after_now_);
}

void ConflictAnalysis::trace_release(const Frontier& before, Release release, const Frontier& after,
                                     Remedies& remedies) {
  const Cycle now = before.now();
  const auto [node, cycle] = release;
  if (implied(node, cycle, now)) return;
  if (cycle <= before.release(node)) return require(node, cycle, now);

  // Blame the predecessor that asks the least, or one that is blamed already.
  Release blamed{kNoNode, kNever};
  for (const Arc& arc : ranked_->problem().graph.predecessors(node)) {
    if (!contains(before.remaining(), arc.node)) continue;
    const Cycle needed = cycle - arc.latency;
    if (contains(named_, arc.node) && required_[arc.node] >= needed) return;
    const bool is_true =
        needed <= now || (needed <= after.now() && contains(after.remaining(), arc.node));
    if (is_true && needed < blamed.cycle) blamed = {arc.node, needed};
  }
  if (blamed.node != kNoNode) return trace_release(before, blamed, after, remedies);

  if (std::ranges::find(remedies.issue, node) == remedies.issue.end())
    remedies.issue.push_back(node);
  require(node, now, now);
}

void ConflictAnalysis::trace_holds(const Frontier& before, std::span<const Index> move,
                                   const Frontier& after, Reason& reason, Remedies& remedies) {
  const Problem& problem = ranked_->problem();
  const auto matters = [&](Index resource, Cycle until) {
    return has_resource(reason.holds, resource) && until > after.now();
  };
  for (const Index node : move) {
    if (std::ranges::any_of(problem.reservations_of(node), [&](const Reservation& use) {
          return matters(use.resource, before.now() + use.offset + use.length);
        })) {
      remedies.drop.push_back(node);
      require(node, before.now(), before.now());
    }
  }
  ResourceSet older = 0;
  for (const Hold& hold : before.holds()) {
    if (matters(hold.resource, hold.until)) older |= ResourceSet{1} << hold.resource;
  }
  reason.holds = older;
}

void ConflictAnalysis::trace_back(const Frontier& before, std::span<const Index> move,
                                  const Frontier& after, Reason& reason, Remedies& remedies,
                                  std::uint64_t& ticks) {
  remedies.issue.clear();
  remedies.drop.clear();
  if (after.paid() > before.paid()) {
    // The exits that the move issued could not have issued sooner.
    reason.cost += after.paid() - before.paid();
    require(ranked_->problem().exits[before.open_exit()].node, before.now(), before.now());
  }
  if (reason.holds != 0) trace_holds(before, move, after, reason, remedies);
  for (const Release& release : reason.releases) trace_release(before, release, after, remedies);
  ticks += 10 + reason.releases.size() * (6 + ranked_->words() / 4);
  take_required(reason.releases);
  std::ranges::sort(remedies.issue);
}

void ConflictAnalysis::minimize(const Frontier& frontier, Reason& reason, std::uint64_t& ticks) {
  const Cycle now = frontier.now();
  for (const Release& release : reason.releases) require(release.node, release.cycle, now);
  ticks += 10 + reason.releases.size() * 2;
  for (const Release& release : reason.releases) {
    if (implied(release.node, required_[release.node], now)) exclude(named_, release.node);
  }
  take_required(reason.releases);
}

}  // namespace supersched::cycles
