#include "library/supersched.hpp"

#include "formats/block_file.hpp"
#include "formats/dot/dot_tokens.hpp"
#include "formats/input_limits.hpp"
#include "formats/machine_file.hpp"
#include "formats/model_file.hpp"
#include "library/arguments.hpp"
#include "solver/label_block.hpp"
#include "solver/schedule_block.hpp"
#include "solver/solve_block.hpp"
#include "solver/tradeoff.hpp"
#include "workflows/certify_block.hpp"
#include "workflows/verify_result.hpp"

namespace supersched {

Machine find_machine(const std::string& name_or_path) { return load_machine(name_or_path); }

Block read_block(std::string_view text, const Machine& machine,
                 std::string_view latency_attribute) {
  if (text.size() > limits::kRecordBytes) throw InputError(limits::record_too_long());
  const Format format = starts_with_dot_graph(text) ? Format::kDot : Format::kJson;
  Block stated = parse_stated_block(
      {.format = format, .text = text, .file = "block", .latency_attribute = latency_attribute});
  Block complete = completed(stated, machine);
  stated.frequency = complete.frequency;
  return machine.classes.empty() ? std::move(stated) : std::move(complete);
}

Result solve(const Block& block, const Machine& machine, const Limits& limits,
             const SearchSettings& settings) {
  return solve_block(prepared(block, machine), machine, solve_options(limits, settings));
}

Result tradeoff(const Block& block, const Machine& machine, const std::string& file,
                const Limits& limits, const SearchSettings& settings) {
  return solve_with_tradeoff(prepared(block, machine), machine, file,
                             solve_options(limits, settings));
}

Result certify(const Block& block, const Machine& machine, const Limits& limits,
               const SearchSettings& settings) {
  return certify_block(prepared(block, machine), machine, solve_options(limits, settings));
}

double bound(const Block& block, const Machine& machine) {
  return bound_block(prepared(block, machine), machine).lower_bound.value();
}

Result schedule(const Block& block, const Machine& machine, const std::string& heuristic,
                const Limits& limits) {
  return schedule_block(prepared(block, machine), machine, find_heuristic(heuristic),
                        {.limits = limits});
}

Labels label(const Block& block, const Machine& machine, const Limits& limits,
             const LabelSettings& settings) {
  return label_block(prepared(block, machine), machine,
                     {.solve = solve_options(limits, settings.search),
                      .walk = settings.follow ? Walk::kFollow : Walk::kBestOptimal,
                      .heuristic = find_heuristic(settings.heuristic),
                      .steps = settings.steps,
                      .regret = settings.regret});
}

Verdict verify(const Block& block, const Machine& machine, std::span<const Cycle> cycles,
               std::span<const Index> order, std::span<const Index> options) {
  return check_choosing_options(prepared(block, machine), machine, cycles, order, options);
}

Verdict verify_proof(const Block& block, const Machine& machine, const Result& result) {
  Verification found =
      verify_with_proof(prepared(block, machine), machine, ResultLine{.result = result});
  if (found.valid() && found.proved != true) return {std::string(kMissingProof)};
  return {std::move(found.broken_rule), found.cost.value_or(0), std::move(found.pressure)};
}

}  // namespace supersched
