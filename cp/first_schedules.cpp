#include "cp/first_schedules.hpp"

#include "bounds/edge_lengthening.hpp"
#include "bounds/langevin_cerny.hpp"
#include "bounds/lower_bound.hpp"
#include "heuristics/dhasy_priority.hpp"
#include "heuristics/list_scheduler.hpp"
#include "heuristics/secure_pins.hpp"

namespace supersched {
namespace {

/// Placing takes quadratic time on a wide block, and seldom settles a large one.
constexpr Index kMostNodesAtAGlance = 200;

/// Compilers hand over code in a good order already. So place it as it comes, against the critical
/// path, in one sweep that builds nothing else: that alone settles a third of all blocks.
/// Gives the earliest cycles.
std::vector<Cycle> settle_at_a_glance(const Problem& problem, Incumbent& incumbent) {
  ResourceTable resources(problem);
  Schedule cycles(problem.size());
  std::vector<Cycle> earliest(problem.size());
  for (const Index i : problem.graph.order()) {
    Cycle cycle = earliest[i] = problem.nodes[i].release;
    for (const Arc& arc : problem.graph.predecessors(i)) {
      cycle = std::max(cycle, cycles[arc.node] + arc.latency);
      earliest[i] = std::max(earliest[i], earliest[arc.node] + arc.latency);
    }
    cycles[i] = resources.first_fit(i, cycle);
    resources.reserve(i, cycles[i]);
  }
  incumbent.offer(std::move(cycles), "source order");
  incumbent.prove(problem.cost(earliest), "critical path");
  return earliest;
}

}  // namespace

Refined::Refined(const Problem& original, const Settings& settings)
    : problem(settings.uses(Technique::kLengthening) ? with_lengthened_edges(original) : original),
      heads(earliest_cycles(problem)),
      tails(problem) {}

Refined::Refined(const Problem& original, const Settings& settings, Budget& budget)
    : Refined(original, settings) {
  budget.charge(500 + 10 * static_cast<std::uint64_t>(problem.graph.edge_count()));
  raise_heads(settings, budget);
  raise_tails(settings, budget);
  raise_exits_to_rim_jain(problem, heads, tails, {}, budget);
}

void Refined::raise_heads(const Settings& settings, Budget& budget) {
  if (settings.uses(Technique::kLangevinCerny)) raise_to_langevin_cerny(problem, heads, budget);
}

void Refined::raise_tails(const Settings& settings, Budget& budget) {
  if (settings.uses(Technique::kLangevinCerny)) raise_to_langevin_cerny(problem, tails, budget);
}

void settle_by_list(const Problem& problem, std::span<Cycle> heads, const Tails& tails,
                    Incumbent& incumbent, Budget& budget) {
  raise_exits_to_rim_jain(problem, heads, tails, incumbent.unshared().schedule, budget);
  incumbent.prove(problem.cost(heads), "Rim-Jain");
  if (incumbent.done()) return;
  const std::vector<Cost> priorities = dhasy_priorities(problem, heads, tails);
  if (auto schedule = list_schedule_by(problem, [&](Index i) { return priorities[i]; })) {
    incumbent.offer(std::move(*schedule), "DHASY");
  }
}

void settle_quickly(const Problem& problem, Incumbent& incumbent, Budget& budget) {
  const bool plain = problem.size() <= kMostNodesAtAGlance && !problem.has_pins &&
                     !problem.pipeline && !problem.is_tree();
  std::vector<Cycle> heads =
      plain ? settle_at_a_glance(problem, incumbent) : earliest_cycles(problem);
  if (incumbent.done()) return;
  settle_by_list(problem, heads, Tails(problem), incumbent, budget);
  if (incumbent.unshared().schedule.empty() && !problem.pipeline && !budget.exhausted()) {
    // The list scheduler broke a pin. Search would do better from any schedule than from none.
    const std::optional<Problem> secured = secure_pins(problem);
    if (auto schedule =
            secured ? list_schedule_by(*secured, [](Index i) { return -i; }) : std::nullopt) {
      incumbent.offer(std::move(*schedule), "secured pins");
    }
  }
}

}  // namespace supersched
