#include "library/supersched.hpp"

#include <algorithm>

#include "formats/block_file.hpp"
#include "formats/dot/dot_tokens.hpp"
#include "formats/input_limits.hpp"
#include "formats/machine_file.hpp"
#include "formats/model_file.hpp"
#include "models/validation.hpp"
#include "solver/label_block.hpp"
#include "solver/schedule_block.hpp"
#include "solver/solve_block.hpp"

namespace supersched {
namespace {

void validate_both(const Block& block, const Machine& machine) {
  validate(machine);
  validate(block);
}

SolveOptions solve_options(const Limits& limits, const SearchSettings& settings) {
  return {.limits = limits,
          .threads = std::max(1, settings.threads),
          .seed = settings.seed,
          .memory_bytes = settings.memory_bytes};
}

}  // namespace

Machine find_machine(const std::string& name_or_path) { return load_machine(name_or_path); }

Block read_block(std::string_view text, const Machine& machine) {
  if (text.size() > limits::kRecordBytes) throw InputError(limits::record_too_long());
  const Format format = starts_with_dot_graph(text) ? Format::kDot : Format::kJson;
  return parse_block({.format = format, .text = text, .file = "block"}, machine);
}

Result solve(const Block& block, const Machine& machine, const Limits& limits,
             const SearchSettings& settings) {
  validate_both(block, machine);
  return solve_block(block, machine, solve_options(limits, settings));
}

double bound(const Block& block, const Machine& machine) {
  validate_both(block, machine);
  return bound_block(block, machine).lower_bound.value();
}

Result schedule(const Block& block, const Machine& machine, const std::string& heuristic,
                const Limits& limits) {
  validate_both(block, machine);
  return schedule_block(block, machine, find_heuristic(heuristic), {.limits = limits});
}

Labels label(const Block& block, const Machine& machine, const Limits& limits,
             const LabelSettings& settings) {
  validate_both(block, machine);
  return label_block(block, machine,
                     {.solve = solve_options(limits, settings.search),
                      .walk = settings.follow ? Walk::kFollow : Walk::kBestOptimal,
                      .heuristic = find_heuristic(settings.heuristic),
                      .steps = settings.steps,
                      .regret = settings.regret});
}

Verdict verify(const Block& block, const Machine& machine, std::span<const Cycle> cycles,
               std::span<const Index> order) {
  validate_both(block, machine);
  return check(block, machine, cycles, order);
}

}  // namespace supersched
