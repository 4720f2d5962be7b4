#include "supersched/cp/first_schedules.hpp"

#include "supersched/bounds/edge_lengthening.hpp"
#include "supersched/bounds/langevin_cerny.hpp"
#include "supersched/bounds/lower_bound.hpp"
#include "supersched/heuristics/dhasy_priority.hpp"
#include "supersched/heuristics/list_scheduler.hpp"

namespace supersched {

void settle_quickly(const Problem& problem, Solution& known, Budget& budget) {
  std::vector<Cycle> heads = earliest_cycles(problem);
  const Tails tails(problem);
  const std::vector<Cost> priorities = dhasy_priorities(problem, heads, tails);
  if (auto first = list_schedule_by(problem, [&](Index i) { return priorities[i]; })) {
    if (const Cost cost = problem.cost(*first); cost < known.cost) {
      known.schedule = std::move(*first);
      known.cost = cost;
    }
  }
  raise_exits_to_rim_jain(problem, heads, tails, known.schedule, budget);
  known.lower_bound = std::max(known.lower_bound, problem.cost(heads));
}

Refined::Refined(const Problem& original, const Settings& settings, Budget& budget)
    : problem(settings.uses(Technique::kLengthening) ? with_lengthened_edges(original) : original),
      heads(settings.uses(Technique::kLangevinCerny) ? langevin_cerny_heads(problem, budget)
                                                     : earliest_cycles(problem)),
      tails(settings.uses(Technique::kLangevinCerny) ? langevin_cerny_tails(problem, budget)
                                                     : Tails(problem)) {
  raise_exits_to_rim_jain(problem, heads, tails, {}, budget);
  budget.charge(500 + 10 * static_cast<std::uint64_t>(problem.graph.edge_count()));
}

void settle_refined(const Refined& refined, Incumbent& incumbent) {
  const auto& [problem, heads, tails] = refined;
  incumbent.prove(problem.cost(heads), "Langevin-Cerny");
  const auto try_priorities = [&](const auto& priorities, std::string_view source) {
    if (incumbent.done()) return;
    const auto schedule = list_schedule_by(refined.problem, [&](Index i) { return priorities[i]; });
    if (schedule) incumbent.offer(*schedule, source);
  };
  try_priorities(dhasy_priorities(problem, heads, tails), "DHASY");
  try_priorities(tails.to_last_exit(), "critical path");
}

}  // namespace supersched
