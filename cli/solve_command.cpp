#include "cli/solve_arguments.hpp"
#include "solver/solve_block.hpp"
#include "solver/tradeoff.hpp"

namespace supersched::cli {
namespace {

class SolveCommand final : public Command {
 public:
  void declare(Options& options) override {
    arguments_.declare(options);
    options.add("--tradeoff FILE", tradeoff_,
                "For this register file, such as int, also find the least cost of each peak");
  }

  ExitStatus run() override {
    if (tradeoff_.empty()) return arguments_.run("solve", "", solve_block);
    return arguments_.run("solve", " tradeoff " + tradeoff_,
                          [&](const Block& block, const Machine& machine,
                              const SolveOptions& options, const Result* /*earlier*/) {
                            return solve_with_tradeoff(block, machine, tradeoff_, options);
                          });
  }

 private:
  SolveArguments arguments_;
  std::string tradeoff_;
};

const Registration<SolveCommand> kSolve({
    .name = "solve",
    .summary = "Find each block's best schedule, and prove it",
    .examples = R"(
        # One block's schedule, as a chart
        supersched solve example.json --machine realistic-4
        # A line of JSON for each block, with a second for each
        supersched solve blocks.jsonl --machine my-core.json --time-limit 1 --json
        # What each integer register is worth to a block
        supersched solve registers.json --machine realistic-4 --tradeoff int
        # A batch that can be stopped, and later given more time for the blocks still open
        supersched solve corpus/ --machine ideal-2 --time-limit 1 --output results.jsonl
        supersched solve corpus/ --machine ideal-2 --time-limit 60 --output results.jsonl --resume)",
});

}  // namespace
}  // namespace supersched::cli
