#include "solver/solver.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "bounds/dominance.hpp"
#include "bounds/edge_lengthening.hpp"
#include "bounds/langevin_cerny.hpp"
#include "bounds/mirror.hpp"
#include "bounds/register_edges.hpp"
#include "bounds/superiority.hpp"
#include "cp/model_search.hpp"
#include "cp/techniques.hpp"
#include "models/input_error.hpp"
#include "search/cycles/cycle_search.hpp"
#include "search/cycles/end_waste.hpp"
#include "search/orders/pipeline_search.hpp"
#include "search/registers/register_search.hpp"
#include "search/tail_sharpener.hpp"
#include "solver/portfolio.hpp"
#include "solver/stages.hpp"
#include "solver/strategies/exact_search.hpp"
#include "solver/strategies/relaxation.hpp"
#include "solver/strategies/reordering.hpp"
#include "solver/strategies/repair.hpp"
#include "solver/strategies/sections.hpp"
#include "solver/strategies/single_exits.hpp"

namespace supersched {
namespace {

bool is_search(std::string_view name) {
  return name == kGecode.technique.name || name == kCycleSearch.technique.name ||
         name == kOrderSearch.technique.name || name == kBeamSearch.technique.name ||
         name == kRegisterSearch.technique.name || name == kShaking.name ||
         name == kReordering.name;
}

}  // namespace

std::span<const std::string_view> technique_names() {
  static const std::array names{kLengthening.name,
                                kLangevinCerny.name,
                                kRegisterEdges.name,
                                kDominance.name,
                                kSuperiority.name,
                                kNogoods.name,
                                kSharpening.name,
                                cycles::kEndWaste.name,
                                cycles::kGapPacking.name,
                                kMirror.name,
                                kGuidedSearch.name,
                                kModelBesideSearch.name,
                                kSingleExits.name,
                                kSections.name,
                                kRepair.name,
                                kShaking.name,
                                kRelaxation.name,
                                kReordering.name,
                                kCycleSearch.technique.name,
                                kOrderSearch.technique.name,
                                kBeamSearch.technique.name,
                                kRegisterSearch.technique.name,
                                cp::kLatencySweep.name,
                                cp::kHallIntervals.name,
                                cp::kRegisterTimetable.name,
                                cp::kOptionSearch.name,
                                cp::kClauseLearning.name,
                                cp::kConflictOrdering.name};
  return names;
}

Settings settings_of(const SolveOptions& options) {
  for (const std::string& name : options.without) {
    if (std::ranges::count(technique_names(), name) > 0) continue;
    throw InputError(fmt::format("unknown technique {:?}; there are {}", name,
                                 fmt::join(technique_names(), ", ")));
  }
  return {options.without, options.gecode_only, options.memory_bytes, options.seed};
}

Solution solve(const Problem& problem, const SolveOptions& options, Solution known,
               Stopwatch since) {
  BoundedProblem bounded(problem, settings_of(options));
  return solve_in_place(bounded, options, std::move(known), since);
}

Solution solve_in_place(BoundedProblem& bounded, const SolveOptions& options, Solution known,
                        Stopwatch since) {
  const Settings settings = settings_of(options);
  Budget budget(options.limits, since);
  Incumbent incumbent(bounded.problem, std::move(known), options.log);
  const bool repeatable = options.limits.work != kNoWorkLimit;
  settle_quickly(bounded, incumbent, settings, budget);
  const bool settled = incumbent.done();
  if (!settled)
    run_later_stages(bounded, incumbent, settings, repeatable ? 1 : options.threads, budget);
  Solution solution = std::move(incumbent).take();
  if (settled || (solution.proved() && !is_search(solution.proved_by)))
    solution.proved_by = "bound";
  return solution;
}

}  // namespace supersched
