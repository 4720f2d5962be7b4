#include "models/option_search.hpp"

#include <algorithm>
#include <array>

#include <boost/range/algorithm_ext/erase.hpp>

#include "models/limits.hpp"
#include "models/scratch.hpp"
#include "models/unit_options.hpp"

namespace supersched {
namespace {

/// Where only slots are chosen, each cycle is a matching, which augmenting paths find.
class SlotMatcher {
 public:
  explicit SlotMatcher(const Problem& problem)
      : problem_(&problem), numbers_(problem.instruction_count) {}

  std::optional<std::vector<Index>> match(std::span<const Issue> issues) && {
    for (auto first = issues.begin(), end = first; first != issues.end(); first = end) {
      end = std::ranges::upper_bound(first, issues.end(), first->cycle, {}, &Issue::cycle);
      hold_common_units({first, end});
      matched_.clear();
      for (const Issue& issue : std::span(first, end)) {
        const KindOptions& kind = options_of(issue.node);
        numbers_[issue.node] = kind.options.front().number;
        if (kind.choice == 0) continue;
        matched_.push_back({issue.node, kNoUnit});
        if (UnitSet seen = 0; !augment(count_of(matched_) - 1, seen)) return std::nullopt;
      }
    }
    return std::move(numbers_);
  }

 private:
  struct Match {
    Index node;
    Index slot;
  };

  [[nodiscard]] const KindOptions& options_of(Index node) const {
    return problem_->options->by_kind[problem_->nodes[node].kind];
  }

  void hold_common_units(std::span<const Issue> cycle) {
    const Cycle now = cycle.front().cycle;
    boost::remove_erase_if(ends_, [&](const UnitUse& end) { return end.cycles <= now; });
    for (const Issue& issue : cycle) {
      const KindOptions& kind = options_of(issue.node);
      for (const auto [unit, cycles] : kind.options.front().uses) {
        if ((kind.choice & unit_bit(unit)) == 0) ends_.push_back({unit, now + cycles});
      }
    }
    std::copy_n(problem_->capacity.begin(), problem_->options->unit_count, free_.begin());
    for (const UnitUse& end : ends_) --free_[end.unit];
  }

  /// Gives the `m`th of `matched_` a slot that is not `seen`: a free one, or one that another
  /// leaves.
  bool augment(Index m, UnitSet& seen) {
    const KindOptions& kind = options_of(matched_[m].node);
    for (const bool displaces : {false, true}) {
      for (const KindOptions::Option& option : kind.options) {
        const Index slot = std::ranges::find_if(option.uses, [&](const UnitUse& use) {
                             return (kind.choice & unit_bit(use.unit)) != 0;
                           })->unit;
        if ((seen & unit_bit(slot)) != 0) continue;
        if (displaces ? !vacate(slot, seen) : free_[slot] <= 0) continue;
        if (!displaces) --free_[slot];
        matched_[m].slot = slot;
        numbers_[matched_[m].node] = option.number;
        return true;
      }
    }
    return false;
  }

  bool vacate(Index slot, UnitSet& seen) {
    seen |= unit_bit(slot);
    for (Index m = 0; m < count_of(matched_); ++m) {
      if (matched_[m].slot == slot && augment(m, seen)) return true;
    }
    return false;
  }

  const Problem* problem_;
  std::vector<Index> numbers_;
  Scratch<UnitUse> ends_;  // Each is a unit, and the cycle in which a hold on it is over.
  Scratch<Match> matched_;
  std::array<int, limits::kUnitKinds> free_{};
};

}  // namespace

std::vector<Issue> issues_of(const Problem& problem, std::span<const Cycle> cycles) {
  std::vector<Issue> issues;
  issues.reserve(problem.instruction_count);
  for (Index i = 0; i < problem.instruction_count; ++i) {
    if (problem.is_real(i) && cycles[i] != kUnscheduled) issues.push_back({cycles[i], i});
  }
  std::ranges::sort(issues);
  return issues;
}

/// Sets up the next level. False if the `k`th issue has no option left that fits.
bool OptionSearch::take_next_option(std::span<const Issue> issues, Index k) {
  const auto [now, node] = issues[k];
  const auto& options = problem_->options->by_kind[problem_->nodes[node].kind].options;
  Level& level = levels_[k];
  if (problem_->kind_of(node).serializing && !level.holds.empty()) return false;
  const auto is_free = [&](const UnitUse& use) {
    int held = 0;
    for (const Hold& hold : level.holds) held += hold.unit == use.unit ? hold.count : 0;
    return held < problem_->capacity[use.unit];
  };
  const Cycle next_cycle = k + 1 < count_of(issues) ? issues[k + 1].cycle : now;
  while (level.next < count_of(options)) {
    const KindOptions::Option& option = options[level.next++];
    if (!std::ranges::all_of(option.uses, is_free)) continue;
    Holds& holds = levels_[k + 1].holds = level.holds;
    for (const auto [unit, cycles] : option.uses) {
      const Hold added{unit, now + cycles, 1};
      const auto at = std::ranges::lower_bound(holds, added);
      const bool joins = at != holds.end() && at->unit == unit && at->until == added.until;
      joins ? void(++at->count) : void(holds.insert(at, added));
    }
    boost::remove_erase_if(holds, [&](const Hold& hold) { return hold.until <= next_cycle; });
    if (std::ranges::binary_search(levels_[k + 1].failed, holds, std::less{})) continue;
    level.number = option.number;
    levels_[k + 1].next = 0;
    return true;
  }
  return false;
}

bool OptionSearch::find(std::span<const Issue> issues, Budget& budget) {
  constexpr std::uint64_t kTicksPerStep = 30;
  constexpr std::size_t kMostFailuresKept = 1024;  // For each level.
  size_ = count_of(issues);
  if (count_of(levels_) <= size_) levels_.resize(size_ + 1);
  for (Level& level : std::span(levels_).first(size_ + 1)) level.failed.clear();
  Level& root = levels_.front();
  root.next = 0;
  root.holds = kept_;
  if (!issues.empty())
    boost::remove_erase_if(root.holds, [&](const Hold& it) { return it.until <= issues[0].cycle; });
  conflict_ = {0, 0};
  for (Index k = 0; k < size_;) {
    budget.charge(kTicksPerStep);
    // No choice before a level that meets no hold could do better for it.
    if (levels_[k].holds.empty()) conflict_.first = k;
    conflict_.last = std::max(conflict_.last, k);
    if (take_next_option(issues, k)) {
      ++k;
      continue;
    }
    if (k == conflict_.first || budget.exhausted()) return false;
    std::vector<Holds>& failed = levels_[k].failed;
    if (failed.size() == kMostFailuresKept) failed.clear();
    failed.insert(std::ranges::lower_bound(failed, levels_[k].holds, std::less{}),
                  levels_[k].holds);
    --k;
  }
  return true;
}

std::optional<std::vector<Index>> choose_options(const Problem& problem,
                                                 std::span<const Cycle> cycles,
                                                 std::uint64_t most_steps) {
  const std::vector<Issue> issues = issues_of(problem, cycles);
  if (!problem.has(Rule::kOptions)) return SlotMatcher(problem).match(issues);
  OptionSearch search(problem);
  Budget budget({.seconds = kNoTimeLimit, .work = most_steps});
  if (!search.find(issues, budget)) return std::nullopt;
  std::vector<Index> numbers(problem.instruction_count);
  for (Index k = 0; k < count_of(issues); ++k) numbers[issues[k].node] = search.option_of(k);
  return numbers;
}

}  // namespace supersched
