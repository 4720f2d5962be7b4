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
    options.add("-r,--results FILE", results_path_, "The schedules and any proofs, as JSON Lines")
        .required();
    options.add("--require-proofs", require_proofs_,
                "A result that claims optimal or infeasible with no proof is invalid");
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
    Verification found =
        verify_with_proof(block, arguments_.machine(), results.find(task.index, block.name));
    if (require_proofs_ && found.valid() && found.proved == false)
      found = {.broken_rule = std::string(kMissingProof), .proved = false};
    Reply reply;
    pack(reply.payload, found.valid(), found.cost.has_value(), found.proved);
    if (arguments_.json) {
      JsonLine line;
      line.add("name", block.name).add("valid", found.valid());
      if (found.proved) line.add("proved", *found.proved);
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
    std::optional<bool> proved;
    print(unpack(outcome.payload, valid, scheduled, proved));
    if (valid && proved) ++(*proved ? proved_ : unproved_);
    ++(!valid ? invalid_ : scheduled ? valid_ : unscheduled_);
  }

  void summarize() const {
    print(fmt::format("{} valid, {} invalid", valid_, invalid_));
    if (unscheduled_ > 0) print(fmt::format(", {} with no schedule for their pins", unscheduled_));
    if (proved_ > 0) print(fmt::format("; {} proved", proved_));
    if (proved_ > 0 && unproved_ > 0) print(fmt::format(", {} taken on trust", unproved_));
    print_line("");
  }

  BatchArguments arguments_;
  std::string results_path_;
  bool require_proofs_ = false;
  std::int64_t valid_ = 0;
  std::int64_t invalid_ = 0;
  std::int64_t unscheduled_ = 0;
  std::int64_t proved_ = 0;
  std::int64_t unproved_ = 0;
};

const Registration<VerifyCommand> kVerify({
    .name = "verify",
    .summary = "Check schedules against the machine's rules, and check their proofs",
    .examples = R"(
        # Your own scheduler's, with a line such as {"name": "f", "cycles": [1, 4, 5]} for each block
        supersched verify blocks.jsonl --machine realistic-4 --results mine.jsonl
        # What certify has saved, taking nothing on trust
        supersched verify blocks.jsonl --machine realistic-4 --results proofs.jsonl --require-proofs)",
});

}  // namespace
}  // namespace supersched::cli
