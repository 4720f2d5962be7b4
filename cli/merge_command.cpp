#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "workflows/batch/merge.hpp"

namespace supersched::cli {
namespace {

class MergeCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.add("FILE", files_, "Results of one batch: files, folders, or - for standard input")
        .required();
    options.add("-o,--output FILE", output_, "Where to write them; - is standard output")
        .writes(OutputKind::kResults);
    options.add("--json", json_, "Accepted for uniformity: results are always JSON Lines")
        .advanced();
  }

  ExitStatus run() override {
    const MergeReport report = merge_results(files_, output_);
    if (report.torn > 0) complain(fmt::format("torn lines left out: {}", report.torn));
    if (report.first_missing) {
      complain(fmt::format("{} results are missing, the first at index {}{}", report.missing,
                           *report.first_missing, report.filtered ? " or later" : ""));
    }
    if (report.failed > 0) {
      complain(fmt::format("{} of {} blocks were in error", report.failed, report.lines));
    }
    return report.missing + report.torn + report.failed > 0 ? ExitStatus::kSomeFailed
                                                            : ExitStatus::kSuccess;
  }

 private:
  std::vector<std::string> files_;
  std::string output_ = "-";
  bool json_ = false;
};

const Registration<MergeCommand> kMerge({
    .name = "merge",
    .summary = "Join the results of a batch's shards, in input order",
    .examples = R"(
        # Two machines take half of the blocks each
        supersched solve corpus/ --machine ideal-2 --shard 1/2 --output part1.jsonl
        supersched solve corpus/ --machine ideal-2 --shard 2/2 --output part2.jsonl
        supersched merge part1.jsonl part2.jsonl --output results.jsonl)",
});

}  // namespace
}  // namespace supersched::cli
