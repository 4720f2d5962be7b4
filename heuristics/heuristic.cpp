#include "heuristics/heuristic.hpp"

#include "heuristics/secure_pins.hpp"

namespace supersched {

std::optional<Schedule> run_chooser(const Problem& problem, const Chooser& choose,
                                    Deadline deadline) {
  return list_schedule(
      ListState::guarded(problem),
      [&](const ListState& state) { return choose(state, state.ready()); }, deadline);
}

std::optional<Schedule> run_heuristic(const Heuristic& heuristic, const Problem& problem,
                                      const HeuristicOptions& options) {
  if (!Technique{heuristic.name, heuristic.supports}.applies_to(problem)) return std::nullopt;
  if (heuristic.search) return heuristic.search(problem, options);
  const auto run = [&](const Problem& given) {
    return heuristic.passes ? heuristic.passes(given)
                            : run_chooser(given, heuristic.chooser(given));
  };
  if (std::optional<Schedule> schedule = run(problem)) return schedule;
  const std::optional<Problem> secured = secure_pins(problem);
  return secured ? run(*secured) : std::nullopt;
}

}  // namespace supersched
