#include <fmt/format.h>

#include "cli/result_printer.hpp"
#include "formats/model_file.hpp"
#include "formats/result_file.hpp"
#include "solver/schedule_block.hpp"
#include "workflows/verify_result.hpp"

namespace supersched::cli {
namespace {

class ScheduleCommand final : public Command {
 public:
  void declare(Options& options) override {
    options
        .add("--heuristic H", name_, "A name from `supersched list`, or a file from train or tune")
        .required();
    arguments_.declare_machine(options);
    arguments_.default_time_limit = HeuristicOptions{}.limits.seconds;
    arguments_.declare_limits(options);
    options.add("--seed N", seed_,
                "For annealing and sweany-beaty, which alone use it and the limits");
    arguments_.declare_json(options);
    arguments_.declare_inputs(options);
    arguments_.declare_saving(options);
    arguments_.declare_exit_policy(options);
  }

  ExitStatus run() override {
    heuristic_ = find_heuristic(name_);
    return run_for_results(
        arguments_, fmt::format("schedule {} {} seed {}", name_, fingerprint(name_), seed_),
        heuristic_.search != nullptr, std::bind_front(&ScheduleCommand::schedule_task, this));
  }

 private:
  [[nodiscard]] Result schedule_task(const Block& block, const Task& task) const {
    Result result = schedule_block(block, arguments_.machine(), heuristic_, {task.limits, seed_});
    if (task.saved.empty()) return result;
    // A second try that is cut short must not replace a better first one.
    const ResultLine earlier = parse_result({.text = task.saved});
    const std::optional<double> cost = verify_result(block, arguments_.machine(), earlier).cost;
    return cost && cost < result.cost ? earlier.result : result;
  }

  BatchArguments arguments_;
  std::string name_;
  std::uint64_t seed_ = HeuristicOptions{}.seed;
  Heuristic heuristic_;
};

const Registration<ScheduleCommand> kSchedule({
    .name = "schedule",
    .summary = "Schedule each block with a heuristic",
    .examples = R"(
        # A line of JSON for each block
        supersched schedule blocks.jsonl --machine realistic-4 --heuristic dhasy --json
        # A second of annealing for each block, with no profile
        supersched schedule blocks.jsonl -m ideal-2 --heuristic annealing -t 1 --exit-policy 50)",
});

}  // namespace
}  // namespace supersched::cli
