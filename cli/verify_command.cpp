#include <fmt/format.h>

#include "cli/batch_arguments.hpp"
#include "cli/terminal.hpp"
#include "workflows/batch/payload.hpp"
#include "workflows/output/text.hpp"
#include "workflows/verify_result.hpp"

namespace supersched::cli {
namespace {

class VerifyCommand final : public Command {
 public:
  void declare(Options& options) override {
    arguments_.gives_verdict = true;
    arguments_.declare_machine(options);
    options.add("-r,--results FILE", results_path_, "The schedules, as JSON Lines").required();
    arguments_.declare_json(options);
    arguments_.declare_inputs(options);
    arguments_.declare_exit_policy(options);
  }

  ExitStatus run() override {
    const ResultFile results(results_path_, arguments_.machine().name);
    const ExitStatus status = arguments_.run_and_print(
        "verify", {.run = [&](const Task& task) { return verify_task(task, results); }},
        [this](const Outcome& outcome) { count(outcome); }, [this] { summarize(); });
    return invalid_ > 0 ? ExitStatus::kSomeFailed : status;
  }

 private:
  [[nodiscard]] Reply verify_task(const Task& task, const ResultFile& results) const {
    const Block block = arguments_.read_block(task);
    const Verification found =
        verify_result(block, arguments_.machine(), results.find(task.index, block.name));
    Reply reply;
    pack(reply.payload, found.valid(), found.cost.has_value());
    if (arguments_.json) {
      JsonLine line;
      line.add("name", block.name).add("valid", found.valid());
      if (found.cost) line.add("cost", *found.cost);
      if (!found.valid()) line.add("message", found.broken_rule);
      reply.line = line.finish();
    } else if (!found.valid()) {
      reply.payload += printable(block.name + ": " + found.broken_rule) + '\n';
    }
    return reply;
  }

  void count(const Outcome& outcome) {
    bool valid = false;
    bool scheduled = false;
    print(unpack(outcome.payload, valid, scheduled));
    ++(!valid ? invalid_ : scheduled ? valid_ : unscheduled_);
  }

  void summarize() const {
    print(fmt::format("{} valid, {} invalid", valid_, invalid_));
    print_line(unscheduled_ > 0 ? fmt::format(", {} with no schedule for their pins", unscheduled_)
                                : "");
  }

  BatchArguments arguments_;
  std::string results_path_;
  std::int64_t valid_ = 0;
  std::int64_t invalid_ = 0;
  std::int64_t unscheduled_ = 0;
};

const Registration<VerifyCommand> kVerify({
    .name = "verify",
    .summary = "Check schedules against the machine's rules",
    .examples = R"(
        # Your own scheduler's, with a line such as {"name": "f", "cycles": [1, 4, 5]} for each block
        supersched verify blocks.jsonl --machine realistic-4 --results mine.jsonl)",
});

}  // namespace
}  // namespace supersched::cli
