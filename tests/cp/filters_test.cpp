// One harness for every filter: on small windows no solution is lost, none is invented, and every
// explanation implies what it explains.
#include <algorithm>
#include <map>

#include <doctest/doctest.h>

#include "cp/filters/capacity.hpp"
#include "cp/filters/cost_limit.hpp"
#include "cp/filters/latencies.hpp"
#include "cp/filters/path_capacity.hpp"
#include "cp/filters/shared_cycles.hpp"
#include "heuristics/list_scheduler.hpp"
#include "models/checker.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_trees.hpp"

namespace supersched::testing {
namespace {

using Holds = std::function<bool(const Schedule&)>;
using Windows = std::vector<Window>;

Windows random_windows(Index size, std::mt19937& random) {
  Windows windows;
  for (Index i = 0; i < size; ++i) {
    const auto first = static_cast<Cycle>(1 + random() % (2 + 2 * i));
    windows.push_back({first, first + static_cast<Cycle>(random() % 4)});
  }
  return windows;
}

bool all_schedules(const Windows& windows, const Holds& pass) {
  Schedule cycles;
  for (const Window& window : windows) cycles.push_back(window.first);
  for (std::size_t carry = 0; carry < cycles.size();) {
    if (!pass(cycles)) return false;
    for (carry = 0; carry < cycles.size() && ++cycles[carry] > windows[carry].last; ++carry) {
      cycles[carry] = windows[carry].first;
    }
  }
  return true;
}

bool narrows(cp::Filter& filter, Windows& windows) {
  std::uint64_t ticks = 0;
  return filter.narrow(windows, ticks) &&
         std::ranges::all_of(windows, [](Window w) { return w.first <= w.last; });
}

bool keeps(const Schedule& cycles, cp::Literal literal) {
  return (literal.is_upper() ? -1 : 1) * cycles[literal.node()] >= literal.value;
}

void require_sound_and_checking(cp::Filter& filter, const Windows& windows, const Holds& holds) {
  Windows narrowed = windows;
  const bool possible = narrows(filter, narrowed);
  const auto inside = [](Cycle cycle, Window w) { return w.first <= cycle && cycle <= w.last; };
  REQUIRE(all_schedules(windows, [&](const Schedule& cycles) {
    Windows fixed;
    for (const Cycle cycle : cycles) fixed.push_back({cycle, cycle});
    return narrows(filter, fixed) == holds(cycles) &&
           (!holds(cycles) || (possible && std::ranges::equal(cycles, narrowed, inside)));
  }));
}

/// Applies the deductions in the propagator's order, and tries each reason on windows that are a
/// cycle wider, where a missing literal would show. Gives the number of explanations.
int require_explained(cp::Filter& filter, const Windows& windows, const Holds& holds) {
  cp::Bounds bounds;
  Windows wider;
  for (const auto [first, last] : windows) {
    bounds.by_side.insert(bounds.by_side.end(), {first, -last});
    wider.push_back({std::max(1, first - 1), last + 1});
  }
  int explained = 0;
  std::uint64_t ticks = 0;
  const auto require_implied = [&](std::optional<cp::Literal> literal) {
    std::vector<cp::Literal> reasons;
    filter.explain(literal, bounds, reasons, ticks);
    REQUIRE(std::ranges::all_of(reasons, [&](cp::Literal reason) { return bounds.holds(reason); }));
    REQUIRE(all_schedules(wider, [&](const Schedule& cycles) {
      return !std::ranges::all_of(reasons, std::bind_front(keeps, std::cref(cycles))) ||
             (literal && keeps(cycles, *literal)) || !holds(cycles);
    }));
    ++explained;
  };
  Windows narrowed = windows;
  if (!filter.narrow(narrowed, ticks)) {
    require_implied(std::nullopt);
    return explained;
  }
  std::vector<cp::Literal> deduced;
  for (const Index i : filter.nodes) deduced.push_back(cp::at_least(i, narrowed[i].first));
  for (auto i = filter.nodes.rbegin(); i != filter.nodes.rend(); ++i)
    deduced.push_back(cp::at_most(*i, narrowed[*i].last));
  for (cp::Literal literal : deduced) {
    if (bounds.holds(literal)) continue;
    literal.value = std::min(literal.value, 1 - bounds.by_side[literal.negated().side]);
    require_implied(literal);
    if (bounds.holds(literal.negated())) break;
    bounds.by_side[literal.side] = literal.value;
  }
  return explained;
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

TEST_CASE("each filter keeps every solution, checks fixed cycles, and explains itself") {
  std::map<std::string_view, int> explained;
  for (unsigned seed = 0; seed < 500; ++seed) {
    const Case c = random_case(seed, {.fewest = 2, .most = 4});
    INFO(describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    std::mt19937 random(seed);
    const Windows windows = random_windows(problem.size(), random);
    const auto require_right = [&](cp::Filter&& filter, const Holds& holds) {
      require_sound_and_checking(filter, windows, holds);
      explained[filter.name] += require_explained(filter, windows, holds);
    };

    const Tails tails(problem);
    require_right(cp::Latencies(problem, tails),
                  [&](const Schedule& cycles) { return keeps_edges(problem.graph, cycles); });

    Schedule middle;
    for (const Window& window : windows) middle.push_back((window.first + window.last) / 2);
    const Cost limit = problem.cost(middle) + seed % 2;
    const std::vector<Cycle> heads(problem.size(), 1);
    require_right(cp::CostLimit(problem.exits, limit, heads),
                  [&](const Schedule& cycles) { return problem.cost(cycles) < limit; });

    HallIntervals hall;
    for (Index resource = 0; resource < problem.resource_count(); ++resource) {
      const std::vector<Demand> demands = demands_on(problem, resource);
      if (demands.empty()) continue;
      require_right(cp::Capacity(demands, problem.capacity[resource], hall),
                    std::bind_front(within_capacity, demands, problem.capacity[resource]));
    }
  }
  for (const auto& [name, count] : explained) CHECK_MESSAGE(count > 100, name);
}

TEST_CASE("a Hall interval pushes other instructions out, on both sides") {
  const Reservation use{0, 0, 1, 1};
  const std::vector<Demand> demands = {{0, use}, {1, use}, {2, use}, {3, use}};
  Windows windows = {{3, 4}, {3, 4}, {3, 9}, {1, 4}};
  std::uint64_t ticks = 0;
  REQUIRE(HallIntervals().narrow(demands, 1, windows, ticks));
  CHECK(windows[2].first == 5);
  CHECK(windows[3].last == 2);
}

TEST_CASE("the filters for paths lose no schedule, and accept none that the checker refuses") {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    const Case c = random_tree(seed, {.fewest = 6, .most = 40});
    const Problem problem = make_problem(c.block, c.machine);
    if (!problem.has(Rule::kTree)) continue;
    INFO(describe_tree(c));
    std::mt19937 engine(seed);
    Schedule cycles = list_schedule(ListState(problem), [&](const ListState& state) {
                        return state.ready()[engine() % state.ready().size()];
                      }).value_or(Schedule{});
    cycles.resize(problem.instruction_count);
    std::uint64_t ticks = 0;
    cp::PathCapacity table(problem);

    std::vector<Window> windows;
    const auto slack = [&] { return static_cast<Cycle>(engine() % 3 == 0 ? engine() % 4 : 0); };
    for (const Cycle t : cycles) windows.push_back({std::max(1, t - slack()), t + slack()});
    for (Index resource = 0; resource < problem.resource_count(); ++resource) {
      REQUIRE(cp::SharedCycles(problem, resource).narrow(windows, ticks));
    }
    REQUIRE(table.narrow(windows, ticks));
    for (Index i = 0; i < problem.instruction_count; ++i) {
      REQUIRE((windows[i].first <= cycles[i] && cycles[i] <= windows[i].last));
    }

    Cycle& moved = cycles[engine() % cycles.size()];
    moved = std::max(1, moved + static_cast<Cycle>(engine() % 5) - 2);
    for (Index i = 0; i < problem.instruction_count; ++i) windows[i] = {cycles[i], cycles[i]};
    const Verdict verdict = check(c.block, c.machine, cycles);
    if (verdict.valid() || verdict.broken_rule.find("on the path") != std::string::npos) {
      REQUIRE(table.narrow(windows, ticks) == verdict.valid());
    }
  }
}

}  // namespace supersched::testing
