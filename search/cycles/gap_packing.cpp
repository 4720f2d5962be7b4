#include "search/cycles/gap_packing.hpp"

#include <algorithm>
#include <numeric>

#include "bounds/hall_intervals.hpp"

namespace supersched::cycles {
namespace {

/// The most nodes on one path that each take all of the resource for one cycle.
std::vector<Index> longest_chain_of_cuts(const Problem& problem, Index resource) {
  std::vector<Index> count(problem.size());
  std::vector<Index> next_cut(problem.size(), kNoNode);  // The node itself, if it is a cut.
  std::vector<Index> following(problem.size(), kNoNode);
  for (const auto& [node, use] : demands_on(problem, resource)) {
    if (use.amount == problem.capacity[resource]) next_cut[node] = node;
  }
  for (Index i = problem.size() - 1; i >= 0; --i) {
    for (const Arc& arc : problem.graph.successors(i)) {
      if (count[arc.node] <= count[i]) continue;
      count[i] = count[arc.node];
      following[i] = next_cut[arc.node];
    }
    if (next_cut[i] == i) {
      ++count[i];
    } else {
      next_cut[i] = following[i];
    }
  }
  std::vector<Index> cuts;
  for (Index cut = next_cut[std::ranges::max_element(count) - count.begin()]; cut != kNoNode;
       cut = following[cut]) {
    cuts.push_back(cut);
  }
  return cuts;
}

}  // namespace

std::vector<GapPacking> GapPacking::find_all(const RankedProblem& ranked) {
  const Problem& problem = ranked.problem();
  std::vector<GapPacking> found;
  if (std::ranges::none_of(problem.kinds, &Kind::serializing)) return found;
  for (Index resource = 0; resource < problem.resource_count(); ++resource) {
    GapPacking packing(ranked, resource);
    if (problem.capacity[resource] == 2 &&
        packing.list_gaps(longest_chain_of_cuts(problem, resource))) {
      found.push_back(std::move(packing));
    }
  }
  return found;
}

/// False if the argument does not apply, or has nothing to give.
bool GapPacking::list_gaps(std::span<const Index> cuts) {
  const Problem& problem = ranked_->problem();
  std::vector<Index> first_gap(problem.size());
  std::vector<Index> last_gap(problem.size(), count_of(cuts));
  for (const Index cut : cuts) {
    last_gap[cut] = count_of(gaps_);
    gaps_.push_back({cut, {}});
    first_gap[cut] = count_of(gaps_);
  }
  for (Index i = 0; i < problem.size(); ++i) {
    for (const Arc& arc : problem.graph.predecessors(i))
      first_gap[i] = std::max(first_gap[i], first_gap[arc.node]);
  }
  for (Index i = problem.size() - 1; i >= 0; --i) {
    for (const Arc& arc : problem.graph.successors(i))
      last_gap[i] = std::min(last_gap[i], last_gap[arc.node]);
  }
  for (const auto& [node, use] : demands_on(problem, resource_)) {
    const bool is_cut = use.amount == problem.capacity[resource_] && use.length == 1;
    if (use.offset > 0 || (use.amount > 1 && !is_cut)) return false;
    if (use.length > 1) factor_ = std::gcd(factor_, use.length);
    if (last_gap[node] < count_of(gaps_))
      gaps_[last_gap[node]].last_for.push_back({node, use.amount * use.length, first_gap[node]});
  }
  for (Index k = 0; k < count_of(gaps_); ++k) {
    const auto is_confined = [&](const Use& use) { return use.work == 1 && use.first_gap == k; };
    gaps_[k].has_lone_node = std::ranges::count_if(gaps_[k].last_for, is_confined) == 1;
  }
  return factor_ != 1 && std::ranges::any_of(gaps_, &Gap::has_lone_node);
}

/// Units whose holds end out of step need a short instruction to bring them into step.
bool GapPacking::open_gap_needs_a_slot(const Frontier& frontier, const Gap& gap) const {
  Cycle lead = 0;
  for (const Hold& hold : frontier.holds()) {
    if (hold.resource == resource_ && hold.amount == 1) lead = hold.until - frontier.now() - lead;
  }
  const bool in_step = (factor_ == 0 ? lead : lead % factor_) == 0;
  return (in_step ? 1 : 0) == std::ranges::count_if(gap.last_for, [&](const Use& use) {
           return use.work == 1 && contains(frontier.remaining(), use.node);
         });
}

bool GapPacking::is_late(const Frontier& frontier, Cycle cycle, MutableNodeSet witnesses,
                         std::uint64_t& ticks) const {
  const NodeSet remaining = frontier.remaining();
  const std::span<const Cycle> tails = ranked_->tails().to_last_exit();
  const int capacity = ranked_->problem().capacity[resource_];
  const auto open = std::ranges::partition_point(
      gaps_, [&](const Gap& gap) { return !contains(remaining, gap.cut); });
  const auto first = static_cast<Index>(open - gaps_.begin());
  const Index end = std::min<Index>(count_of(gaps_), first + kWordBits);
  int work = frontier.backlog(resource_).units;
  Word idle = 0;  // For each gap from the open one on, whether it has an idle slot so far.
  for (Index k = first; k < end; ++k) {
    const Gap& gap = gaps_[k];
    if (k == first ? open_gap_needs_a_slot(frontier, gap) : gap.has_lone_node)
      idle |= bit_of(k - first);
    for (const auto [node, its_work, first_gap] : gap.last_for) {
      if (!contains(remaining, node)) continue;
      work += its_work;
      if (its_work > 1 || k == std::max(first, first_gap)) continue;
      // Taken in the order of their last gaps, each may as well fill the first slot that it can.
      const Word within_reach = idle & ~(bit_of(std::max(first_gap - first, 0)) - 1);
      idle ^= within_reach & -within_reach;
    }
    ticks += 3 + gap.last_for.size();
    const Cycle cut = frontier.now() + (work + std::popcount(idle) - 1) / capacity;
    if (cut + tails[gap.cut] <= cycle) continue;
    for (const Gap& counted : std::span(open, k + 1 - first)) {
      for (const Use& use : counted.last_for) {
        if (contains(remaining, use.node)) include(witnesses, use.node);
      }
    }
    return true;
  }
  return false;
}

}  // namespace supersched::cycles
