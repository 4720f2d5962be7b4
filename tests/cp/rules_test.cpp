// One harness for every propagator: on small windows, no solution is lost and none is invented.
#include "cp/windows/rules.hpp"

#include <algorithm>
#include <map>

#include "tests/solver/small_cases.hpp"

namespace supersched::testing {
namespace {

using Holds = std::function<bool(const Schedule&)>;
using Narrow = std::function<bool(std::span<Window>)>;

std::vector<Window> random_windows(Index size, std::mt19937& random) {
  std::vector<Window> windows;
  for (Index i = 0; i < size; ++i) {
    const auto first = static_cast<Cycle>(1 + random() % (2 + 2 * i));
    windows.push_back({first, first + static_cast<Cycle>(random() % 4)});
  }
  return windows;
}

void require_sound_and_checking(const std::vector<Window>& windows, const Narrow& narrow,
                                const Holds& holds) {
  std::vector<Window> narrowed = windows;
  const bool possible = narrow(narrowed);
  Schedule cycles;
  for (const Window& window : windows) cycles.push_back(window.first);
  const auto inside = [](Cycle cycle, Window window) {
    return window.first <= cycle && cycle <= window.last;
  };
  bool right = true;
  for (std::size_t carry = 0; carry < cycles.size();) {
    std::vector<Window> fixed;
    for (const Cycle cycle : cycles) fixed.push_back({cycle, cycle});
    right = right && narrow(fixed) == holds(cycles);
    right = right && (!holds(cycles) || (possible && std::ranges::equal(cycles, narrowed, inside)));
    for (carry = 0; carry < cycles.size() && ++cycles[carry] > windows[carry].last; ++carry) {
      cycles[carry] = windows[carry].first;
    }
  }
  REQUIRE(right);
}

bool within_capacity(std::span<const Demand> demands, int capacity, const Schedule& cycles) {
  std::map<Cycle, int> taken;
  for (const auto& [node, use] : demands) {
    for (Cycle k = 0; k < use.length; ++k) {
      if ((taken[cycles[node] + use.offset + k] += use.amount) > capacity) return false;
    }
  }
  return true;
}

}  // namespace

TEST_CASE("each rule keeps every solution, and accepts only solutions once all is fixed") {
  for (unsigned seed = 0; seed < 500; ++seed) {
    const Case c = random_case(seed, {.fewest = 2, .most = 5});
    INFO(describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    std::mt19937 random(seed);
    const std::vector<Window> windows = random_windows(problem.size(), random);

    const Tails tails(problem);
    require_sound_and_checking(
        windows,
        [&](std::span<Window> w) { return windows::narrow_by_latencies(problem, tails, w); },
        [&](const Schedule& cycles) { return keeps_edges(problem.graph, cycles); });

    Schedule middle;
    for (const Window& window : windows) middle.push_back((window.first + window.last) / 2);
    const Cost limit = problem.cost(middle) + seed % 2;
    require_sound_and_checking(
        windows,
        [&](std::span<Window> w) { return windows::narrow_by_cost(problem.exits, limit, w); },
        [&](const Schedule& cycles) { return problem.cost(cycles) < limit; });

    HallIntervals hall;
    std::uint64_t ticks = 0;
    for (Index resource = 0; resource < problem.resource_count(); ++resource) {
      const std::vector<Demand> demands = demands_on(problem, resource);
      const int capacity = problem.capacity[resource];
      if (demands.empty()) continue;
      require_sound_and_checking(
          windows, [&](std::span<Window> w) { return hall.narrow(demands, capacity, w, ticks); },
          [&](const Schedule& cycles) { return within_capacity(demands, capacity, cycles); });
    }
  }
}

TEST_CASE("a Hall interval pushes other instructions out, on both sides") {
  const Reservation use{0, 0, 1, 1};
  const std::vector<Demand> demands = {{0, use}, {1, use}, {2, use}, {3, use}};
  std::vector<Window> windows = {{3, 4}, {3, 4}, {3, 9}, {1, 4}};
  std::uint64_t ticks = 0;
  REQUIRE(HallIntervals().narrow(demands, 1, windows, ticks));
  CHECK(windows[2].first == 5);
  CHECK(windows[3].last == 2);
}

}  // namespace supersched::testing
