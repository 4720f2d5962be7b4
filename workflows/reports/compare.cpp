#include "workflows/reports/compare.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/machine_file.hpp"
#include "solver/schedule_block.hpp"
#include "solver/solve_block.hpp"
#include "workflows/verify_result.hpp"

namespace supersched {
namespace {

/// One scheduler's answer for one block.
struct Entrant {
  Result result{};
  std::string fault{};
};

Entrant verified(const Block& block, const Machine& machine, std::optional<ResultLine> line) {
  if (!line || line->result.cycles.empty()) return {};
  const Verification verification = verify_result(block, machine, line);
  if (!verification.valid()) return {.fault = verification.broken_rule};
  line->result.cost = verification.cost;
  line->result.pressure = verification.pressure;
  return {std::move(line->result)};
}

bool is_for_another(const Comparison& comparison, const ResultLine& line, const Machine& machine) {
  return line.machine != machine.name &&
         std::ranges::count(comparison.machines, line.machine, &Machine::name) > 0;
}

std::string entrant_to_json(const Entrant& entrant, const Optimum& optimum) {
  JsonLine line;
  const Result& result = entrant.result;
  if (result.seconds > 0) line.add("seconds", result.seconds);
  if (result.cost) line.add("cost", *result.cost);
  if (result.cost > optimum.cost) line.add("cycles", result.cycles);
  if (!result.pressure.empty()) line.add_json("pressure", registers_to_json(result.pressure));
  if (!entrant.fault.empty()) line.add("fault", entrant.fault);
  return line.finish();
}

Measurement compare_block(const Comparison& comparison, const Task& task, const Block& block,
                          Index m) {
  const Machine& machine = comparison.machines[m];
  const auto saved =
      comparison.solved.find(task.record.text, block, machine, comparison.solve_settings[m]);
  // The solver starts cold, so that its time is that of `solve`.
  Result exact =
      saved ? saved->result
            : solve_block(block, machine, {.limits = task.limits, .seed = comparison.options.seed});
  Measurement measurement{.optimum = optimum_from(exact)};
  if (saved) measurement.limits = describe_saved_limits(saved->tried) + " (from --solved)";
  HeuristicOptions options = comparison.options;
  options.limits.cancel = task.limits.cancel;
  options.known_bound = measurement.optimum.lower_bound;

  std::vector<Entrant> entrants;
  for (const OutsideScheduler& outsider : comparison.outsiders) {
    std::optional<ResultLine> line = outsider.results[m].find(task.index, block.name);
    if (line && is_for_another(comparison, *line, machine)) line.reset();
    entrants.push_back(verified(block, machine, std::move(line)));
  }
  for (const Heuristic& heuristic : comparison.heuristics) {
    entrants.push_back({schedule_block(block, machine, heuristic, options)});
  }
  entrants.push_back({std::move(exact)});
  for (const auto& [result, fault] : entrants) {
    if (result.cost) measurement.optimum.offer(*result.cost, result.cycles);
  }
  measurement.details.add_json("schedulers", json_array(entrants, [&](const Entrant& entrant) {
                                 return entrant_to_json(entrant, measurement.optimum);
                               }));
  return measurement;
}

}  // namespace

std::vector<std::string> Comparison::scheduler_names() const {
  std::vector<std::string> names;
  names.reserve(outsiders.size() + heuristics.size() + 1);
  for (const OutsideScheduler& outsider : outsiders) names.push_back(outsider.name);
  for (const Heuristic& heuristic : heuristics) names.push_back(heuristic.name);
  names.emplace_back(kExactName);
  for (const std::string& name : names) {
    // The other two head the first column of tables whose further columns are schedulers.
    if (std::ranges::count(names, name) > 1 || name == "group" || name == "scheduler") {
      throw InputError(fmt::format("the name '{}' is taken: each scheduler needs its own", name));
    }
  }
  return names;
}

Job compare_job(const Comparison& comparison) {
  return measuring_job(comparison.machines, std::bind_front(compare_block, std::cref(comparison)));
}

}  // namespace supersched
