#include "cp/filters/pipeline.hpp"

#include <algorithm>

#include "models/pipeline_order.hpp"

namespace supersched::cp {
namespace {

/// Past this size, one pass over all pairs would hold up the search for too long.
constexpr Index kMostNodesForPairs = 2048;

bool some_order_fits(const Problem& problem, std::span<const Window> windows) {
  if (std::ranges::any_of(windows, [](const Window& w) { return w.first != w.last; })) return true;
  Schedule cycles;
  for (const Window& window : windows) cycles.push_back(window.first);
  return pipeline_order(problem, cycles).has_value();
}

bool narrow_by_write_back(const Problem& problem, std::span<Window> windows) {
  if (problem.size() > kMostNodesForPairs) return true;
  for (Index a = 0; a < problem.size(); ++a) {
    const Timing& early = timing_of(problem, a);
    for (Index b = 0; early.in_order && b < problem.size(); ++b) {
      const Timing& late = timing_of(problem, b);
      const Cycle distance = early.latency - late.first_write;
      if (a == b || !late.in_order || distance <= 0) continue;
      const Cycle reversed = std::max(late.latency - early.first_write, 0);
      if (windows[b].first + reversed <= windows[a].last) continue;
      windows[b].first = std::max(windows[b].first, windows[a].first + distance);
      windows[a].last = std::min(windows[a].last, windows[b].last - distance);
      if (windows[b].first > windows[b].last) return false;
    }
  }
  return true;
}

}  // namespace

bool InOrderIssue::narrow(std::span<Window> windows, std::uint64_t& ticks) {
  ticks += windows.size() * std::min<std::size_t>(windows.size(), kMostNodesForPairs) / 2;
  return narrow_by_write_back(*problem_, windows) && some_order_fits(*problem_, windows);
}

}  // namespace supersched::cp
