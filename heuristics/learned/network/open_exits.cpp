#include "heuristics/learned/network/open_exits.hpp"

#include <cstring>
#include <utility>

namespace supersched {
namespace {

/// Merging takes a sweep whenever a bound moves, which would be quadratic in a large block.
constexpr Index kLargestMerged = 256;

/// Schedules are compared in stretches of this many, since most are unchanged.
constexpr Index kStretch = 16;

}  // namespace

OpenExits::OpenExits(const Problem& problem) : workload_(problem) {
  watched_.reserve(std::min(count_of(problem.exits), kMostWatched));
}

void OpenExits::watch(const ListState& state) {
  const std::vector<Exit>& exits = workload_.problem().exits;
  std::array<Index, kMostWatched> numbers{};
  Index count = 0;
  Cost open = 0;
  for (Index k = 0; k < count_of(exits); ++k) {
    if (exits[k].weight == 0 || state.cycles()[exits[k].node] != kUnscheduled) continue;
    open += exits[k].weight;
    if (count < kMostWatched) {
      numbers[count++] = k;
    } else if (exits[k].weight >= exits[numbers.back()].weight) {
      numbers.back() = k;
    }
  }
  const std::span<const Index> wanted = std::span(numbers).first(count);
  const bool changed = !std::ranges::equal(watched_, wanted, {}, &WatchedExit::number);
  if (changed) rewatch(wanted);
  if (std::exchange(open_weight_, open) != open || changed) share_stakes();
}

void OpenExits::rewatch(std::span<const Index> wanted) {
  const std::vector<Exit>& exits = workload_.problem().exits;
  for (auto exit = watched_.begin(); exit != watched_.end();) {
    if (std::ranges::count(wanted, exit->number) > 0) {
      ++exit;
      continue;
    }
    if (workload_.problem().size() <= kLargestRevisited) {
      retired_.reserve(exits.size());
      retired_.push_back(std::move(*exit));
    }
    exit = watched_.erase(exit);
  }
  float total = 0;
  for (Index place = 0; place < count_of(wanted); ++place) {
    const Index k = wanted[place];
    if (place == count_of(watched_) || watched_[place].number != k) {
      watched_.insert(watched_.begin() + place, take_up(k));
    }
    total += static_cast<float>(exits[k].weight);
  }
  for (WatchedExit& exit : watched_) {
    exit.weight = static_cast<float>(exits[exit.number].weight) / total;
  }
  merged_.forget_count();
}

void OpenExits::share_stakes() {
  Cost rest = open_weight_;
  for (WatchedExit& exit : watched_) {
    const Cost own =
        &exit == &watched_.back() ? rest : workload_.problem().exits[exit.number].weight;
    exit.stake = static_cast<float>(own) / static_cast<float>(open_weight_);
    rest -= own;
  }
}

WatchedExit OpenExits::take_up(Index number) {
  const auto kept = std::ranges::find(retired_, number, &WatchedExit::number);
  if (kept == retired_.end())
    return {number, 0, ExitLoad(workload_, workload_.problem().exits[number].node)};
  WatchedExit exit = std::move(*kept);
  retired_.erase(kept);
  exit.load.forget_count();
  return exit;
}

Index OpenExits::heaviest() const {
  Index heaviest = 0;
  for (Index k = 1; k < count_of(watched_); ++k) {
    if (k == 1 || watched_[k].weight >= watched_[heaviest].weight) heaviest = k;
  }
  return heaviest;
}

void OpenExits::count(const ListState& state) {
  const Schedule& cycles = state.cycles();
  if (counted_.empty()) counted_ = cycles;
  for (Index first = 0; first < count_of(cycles); first += kStretch) {
    const Index end = std::min(first + kStretch, count_of(cycles));
    if (end - first == kStretch &&
        std::memcmp(&counted_[first], &cycles[first], kStretch * sizeof(Cycle)) == 0) {
      continue;
    }
    for (Index i = first; i < end; ++i) {
      if (counted_[i] != cycles[i]) note_change(i, cycles[i]);
    }
  }
  for (WatchedExit& exit : watched_) {
    if (!exit.load.counted()) exit.load.count(cycles);
  }
}

void OpenExits::note_change(Index node, Cycle cycle) {
  const bool is_new = std::exchange(counted_[node], cycle) == kUnscheduled;
  const auto update = [&](ExitLoad& load) {
    is_new ? load.remove(node, cycle) : load.forget_count();
  };
  for (WatchedExit& exit : watched_) update(exit.load);
  update(merged_);
}

const ExitLoad& OpenExits::merged(const std::array<Cycle, kMostWatched>& leads) {
  if (watched_.size() == 1 || count_of(counted_) > kLargestMerged) return watched_.back().load;
  if (!merged_.counted() || leads != leads_) {
    std::array<const ExitLoad*, kMostWatched> loads{};
    for (std::size_t k = 0; k < watched_.size(); ++k) loads[k] = &watched_[k].load;
    merged_.merge(std::span(loads).first(watched_.size()), leads);
    merged_.count(counted_);
    leads_ = leads;
  }
  return merged_;
}

}  // namespace supersched
