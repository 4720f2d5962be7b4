#include <fmt/format.h>

#include "cli/log.hpp"
#include "cli/result_printer.hpp"
#include "formats/result_file.hpp"
#include "solver/tradeoff.hpp"

namespace supersched::cli {
namespace {

class SolveCommand final : public Command {
 public:
  void declare(Options& options) override {
    const auto techniques = technique_names();
    arguments_.declare_machine(options);
    arguments_.declare_limits(options);
    arguments_.declare_total_time(options);
    arguments_.declare_json(options);
    arguments_.declare_inputs(options);
    arguments_.declare_saving(options);
    arguments_.declare_exit_policy(options);
    options.add("--engine NAME", engine_, "With gecode, only the Gecode model searches")
        .one_of({"auto", "gecode"});
    options.add("--tradeoff FILE", tradeoff_,
                "For this register file, such as int, also find the least cost of each peak");
    options.add("-v,--verbose", verbose_, "Log bounds, better schedules and node counts");
    options.add("--seed N", base_.seed, "For the search's random choices").advanced();
    options
        .add("--memory-limit MB", megabytes_,
             "For each worker. Half goes to tables of seen states, and full ones cost only speed")
        .at_least(1)
        .advanced();
    options
        .add("--without TECHNIQUE", base_.without,
             "Switch one technique off, to measure what it is worth; may be repeated")
        .one_of({techniques.begin(), techniques.end()})
        .advanced();
  }

  ExitStatus run() override {
    base_.memory_bytes = (static_cast<std::size_t>(megabytes_) << 20) / 2;
    base_.gecode_only = engine_ == "gecode";
    return run_for_results(
        arguments_,
        fmt::format("solve seed {} without {}{}{}", base_.seed, fmt::join(base_.without, ","),
                    base_.gecode_only ? " engine gecode" : "",
                    tradeoff_.empty() ? "" : " tradeoff " + tradeoff_),
        true, std::bind_front(&SolveCommand::solve_task, this));
  }

 private:
  [[nodiscard]] Result solve_task(const Block& block, const Task& task) const {
    SolveOptions options = base_;
    options.limits = task.limits;
    options.threads = task.threads;
    if (verbose_) options.log = [&](std::string_view text) { log_line(block.name, text); };
    std::optional<Result> earlier;
    if (!task.saved.empty()) earlier = parse_result({.text = task.saved}).result;
    Result result =
        tradeoff_.empty()
            ? solve_block(block, arguments_.machine(), options, earlier ? &*earlier : nullptr)
            : solve_with_tradeoff(block, arguments_.machine(), tradeoff_, options);
    if (verbose_) {
      log_line(block.name,
               fmt::format("{} after {:.6f} s", name_of(result.status), result.seconds));
    }
    return result;
  }

  BatchArguments arguments_;
  SolveOptions base_;
  std::string engine_ = "auto";
  std::string tradeoff_;
  int megabytes_ = 500;
  bool verbose_ = false;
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
