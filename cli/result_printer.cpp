#include "cli/result_printer.hpp"

#include "cli/terminal.hpp"
#include "formats/result_file.hpp"
#include "workflows/certify_block.hpp"
#include "workflows/result_summary.hpp"

namespace supersched::cli {

ExitStatus run_for_results(const BatchArguments& arguments, const std::string& settings,
                           bool improvable,
                           const std::function<Result(const Block&, const Task&)>& find) {
  const Machine& machine = arguments.machine();
  const bool lines_wanted = arguments.json || !arguments.output.empty() || arguments.total_time;
  Job job;
  job.run = [&](const Task& task) {
    const Block block = arguments.read_block(task);
    const Result result = find(block, task);
    Reply reply;
    if (lines_wanted) reply.line = result_to_json(block.name, machine.name, result).finish();
    if (!arguments.json) reply.payload = ResultSummary::digest(task.turn, block, machine, result);
    reply.settled = !improvable || (result.proved() && result.no_proof != kLimitsRanOut &&
                                    (!result.tradeoff || result.tradeoff->proved));
    const double bound = result.lower_bound.value_or(0);
    reply.stake = block.frequency * (result.cost.value_or(2 * bound) - bound);
    return reply;
  };
  if (!arguments.json) {
    job.recall = [&](const Task& task) {
      return ResultSummary::digest(task.turn, arguments.read_block(task), machine,
                                   parse_result({.text = task.saved}).result);
    };
  }
  ResultSummary summary;
  return arguments.run_and_print(
      settings, job,
      [&](const Outcome& outcome) {
        if (!arguments.json) summary.add(outcome.payload);
      },
      [&] { print(summary.to_terminal()); });
}

}  // namespace supersched::cli
