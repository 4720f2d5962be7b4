#include "bounds/bounded_problem.hpp"

#include <algorithm>
#include <array>

#include "bounds/edge_lengthening.hpp"
#include "bounds/langevin_cerny.hpp"
#include "bounds/lower_bound.hpp"
#include "bounds/rim_jain.hpp"
#include "models/checked.hpp"

namespace supersched {
namespace {

/// Copying a problem and finding its longest paths, in ticks.
constexpr std::uint64_t kSetUpTicks = 500;
constexpr std::uint64_t kSetUpTicksPerEdge = 10;

/// In a checked build, blames `technique` unless the known schedule keeps all that is deduced.
void audit(const BoundedProblem& bounded, const Technique& technique, bool has_tails) {
  const auto& [problem, heads, tails, guide] = bounded;
  const Schedule& known = problem.known_schedule;
  for (Index i = 0; kChecked && i < count_of(known); ++i) {
    bool kept = problem.graph.earliest_after(i, known, heads[i]) <= known[i];
    for (Index k = 0; has_tails && k < count_of(problem.exits); ++k) {
      kept = kept && known[i] + tails.to_exit(k)[i] <= known[problem.exits[k].node];
    }
    if (!kept) report_cut_off(technique.name);
  }
}

}  // namespace

BoundedProblem::BoundedProblem(Problem original, const Settings& settings)
    : problem(std::move(original)) {
  start(settings);
}

BoundedProblem::BoundedProblem(const Block& block, const Machine& machine, const Settings& settings)
    : problem(make_problem(block, machine)) {
  start(settings);
}

void BoundedProblem::start(const Settings& settings) {
  if (settings.uses(kLengthening, problem)) lengthen_edges(problem);
  heads = earliest_cycles(problem);
  audit(*this, kLengthening, false);
}

BoundedProblem::BoundedProblem(Problem original, const Settings& settings, Budget& budget)
    : BoundedProblem(std::move(original), settings) {
  budget.charge(kSetUpTicks + kSetUpTicksPerEdge * problem.graph.edge_count());
  tails = Tails(problem, Deadline(&budget));
  raise_heads(settings, budget);
  raise_tails(settings, budget);
  raise_exits({}, budget);
}

BoundedProblem BoundedProblem::as_given(Problem original) {
  const std::array off{std::string(kLengthening.name)};
  BoundedProblem bounded(std::move(original), {.switched_off = off});
  bounded.tails = Tails(bounded.problem);
  return bounded;
}

void BoundedProblem::raise_heads(const Settings& settings, Budget& budget) {
  if (settings.uses(kLangevinCerny, problem)) raise_to_langevin_cerny(problem, heads, budget);
  audit(*this, kLangevinCerny, true);
}

void BoundedProblem::raise_tails(const Settings& settings, Budget& budget) {
  if (settings.uses(kLangevinCerny, problem)) raise_to_langevin_cerny(problem, tails, budget);
  audit(*this, kLangevinCerny, true);
}

void BoundedProblem::raise_exits(std::span<const Cycle> schedule, Budget& budget) {
  raise_exits_to_rim_jain(problem, heads, tails, schedule, budget);
  audit(*this, kRimJain, true);
}

}  // namespace supersched
