#include "supersched/heuristics/learning/network/open_exits.hpp"

#include <cstring>
#include <utility>

namespace supersched {
namespace {

/// Merging takes a sweep whenever a bound moves, which would be quadratic in a large block.
constexpr Index kLargestMerged = 256;

/// Schedules are compared in stretches of this many, since most are unchanged.
constexpr Index kStretch = 32;

}  // namespace

OpenExits::OpenExits(const Problem& problem)
    : workload_(problem), seen_(problem.size(), kUnscheduled), unscheduled_(problem.size()) {
  watched_.reserve(std::min(count_of(problem.exits), kMostWatched));
}

void OpenExits::move_to(const ListState& state) {
  const Schedule& cycles = state.cycles();
  for (Index first = 0; first < count_of(cycles); first += kStretch) {
    const Index count = std::min(kStretch, count_of(cycles) - first);
    if (std::memcmp(&seen_[first], &cycles[first], count * sizeof(Cycle)) == 0) continue;
    for (Index i = first; i < first + count; ++i) {
      if (seen_[i] == cycles[i]) continue;
      unscheduled_ += static_cast<Index>(cycles[i] == kUnscheduled) -
                      static_cast<Index>(seen_[i] == kUnscheduled);
      if (std::exchange(seen_[i], cycles[i]) != kUnscheduled) {
        watched_.clear();
        merged_ = false;
      }
      for (WatchedExit& exit : watched_) exit.load.remove(i, cycles[i]);
      if (merged_) together_.remove(i, cycles[i]);
    }
  }
  const auto closed = [&](const WatchedExit& exit) {
    return seen_[workload_.problem().exits[exit.number].node] != kUnscheduled;
  };
  if (std::erase_if(watched_, closed) > 0 || watched_.empty()) watch();
}

void OpenExits::watch() {
  const std::vector<Exit>& exits = workload_.problem().exits;
  std::array<Index, kMostWatched> wanted{};
  Index count = 0;
  for (Index k = 0; k < count_of(exits); ++k) {
    if (exits[k].weight == 0 || seen_[exits[k].node] != kUnscheduled) continue;
    if (count < kMostWatched) {
      wanted[count++] = k;
    } else if (exits[k].weight >= exits[wanted.back()].weight) {
      wanted.back() = k;
    }
  }
  std::erase_if(watched_, [&](const WatchedExit& exit) {
    return std::count(wanted.begin(), wanted.begin() + count, exit.number) == 0;
  });
  float total = 0;
  for (Index place = 0; place < count; ++place) {
    const Index k = wanted[place];
    if (place == count_of(watched_) || watched_[place].number != k) {
      watched_.insert(watched_.begin() + place, {k, 0, ExitLoad(workload_, exits[k].node, seen_)});
    }
    total += static_cast<float>(exits[k].weight);
  }
  for (WatchedExit& exit : watched_) {
    exit.weight = static_cast<float>(exits[exit.number].weight) / total;
  }
  merged_ = false;
}

Cycle OpenExits::distance(Index node, Index exit_node) const {
  for (const WatchedExit& exit : watched_) {
    if (workload_.problem().exits[exit.number].node == exit_node) return exit.load.tail(node);
  }
  return -1;
}

const ExitLoad& OpenExits::together(std::span<const Cycle> bounds) {
  if (watched_.size() == 1 || count_of(seen_) > kLargestMerged) return watched_.back().load;
  std::array<Cycle, kMostWatched> leads{};
  std::array<const ExitLoad*, kMostWatched> loads{};
  for (std::size_t k = 0; k < watched_.size(); ++k) {
    leads[k] = bounds.back() - bounds[k];
    loads[k] = &watched_[k].load;
  }
  if (!merged_ || leads != leads_) {
    together_.merge(std::span(loads).first(watched_.size()), bounds, seen_);
    leads_ = leads;
    merged_ = true;
  }
  return together_;
}

}  // namespace supersched
