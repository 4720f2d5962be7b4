// Russell's resource-based distance (section 4.2 of the thesis).
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "heuristics/learned/features/graph_facts.hpp"

namespace supersched {
namespace {

constexpr int kMostLeftOut = 3;

/// Keeps the smallest few values that it is given, in order.
struct SmallestFew {
  std::array<Cycle, kMostLeftOut + 1> values{kNever, kNever, kNever, kNever};

  void add(Cycle value) {
    if (value >= values.back()) return;
    for (Cycle& held : values) {
      if (value < held) std::swap(value, held);
    }
  }
};

struct UnitUsers {
  int count = 0;
  SmallestFew heads;
  SmallestFew tails;

  void add(Cycle head, Cycle tail) {
    ++count;
    heads.add(head);
    tails.add(tail);
  }

  [[nodiscard]] Cycle distance(int units) const {
    Cycle best = 0;
    for (int early = 0; early <= kMostLeftOut; ++early) {
      for (int late = 0; early + late <= kMostLeftOut && early + late < count; ++late) {
        const Cycle span = (count - early - late - 1) / units;
        best = std::max(best, heads.values[early] + span + tails.values[late]);
      }
    }
    return best;
  }
};

}  // namespace

Cycle resource_distance(const Problem& problem, std::span<const Index> descendants,
                        std::span<const Cycle> heads, std::span<const Cycle> tails) {
  std::vector<UnitUsers> users(problem.capacity.size());
  for (const Index i : descendants) {
    const Index unit = problem.kind_of(i).unit;
    if (tails[i] < 0 || unit == kNoUnit) continue;
    users[unit].add(heads[i], tails[i]);
    users.back().add(heads[i], tails[i]);
  }
  Cycle best = 0;
  for (Index r = 0; r < count_of(users); ++r) {
    best = std::max(best, users[r].distance(problem.capacity[r]));
  }
  return best;
}

}  // namespace supersched
