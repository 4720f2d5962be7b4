#include <fmt/format.h>

#include "cli/batch_arguments.hpp"
#include "cli/terminal.hpp"
#include "formats/json_line.hpp"
#include "solver/solve_block.hpp"
#include "workflows/output/table.hpp"

namespace supersched::cli {
namespace {

class BoundCommand final : public Command {
 public:
  void declare(Options& options) override {
    arguments_.declare_machine(options);
    arguments_.declare_limits(options);
    arguments_.declare_json(options);
    arguments_.declare_inputs(options);
    arguments_.declare_exit_policy(options);
  }

  ExitStatus run() override {
    return arguments_.run_and_print(
        "bound", {.run = [this](const Task& task) { return bound_task(task); }},
        [](const Outcome& outcome) { print(outcome.payload); }, [] {});
  }

 private:
  [[nodiscard]] Reply bound_task(const Task& task) const {
    const Block block = arguments_.read_block(task);
    const Result result = bound_block(block, arguments_.machine(), task.limits);
    const double bound = result.lower_bound.value_or(0);
    if (!arguments_.json) {
      return {.payload = fmt::format("{}: cost at least {:.10g}\n", printable(block.name), bound)};
    }
    JsonLine line;
    line.add("name", block.name).add("machine", arguments_.machine().name);
    return {.line = line.add("lower_bound", bound).add("seconds", result.seconds).finish()};
  }

  BatchArguments arguments_;
};

const Registration<BoundCommand> kBound({
    .name = "bound",
    .summary = "Give a lower bound on each block's cost, with no search",
    .examples = R"(
        # A bound for each block
        supersched bound blocks.jsonl --machine realistic-4 --json)",
});

}  // namespace
}  // namespace supersched::cli
