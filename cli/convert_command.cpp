#include "cli/batch_arguments.hpp"
#include "cli/terminal.hpp"
#include "formats/block_file.hpp"

namespace supersched::cli {
namespace {

class ConvertCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.add("--to FORMAT", format_, "What to print").one_of({"jsonl", "dot"});
    arguments_.declare_inputs(options);
  }

  ExitStatus run() override {
    const Format format = format_ == "dot" ? Format::kDot : Format::kJson;
    const auto convert = [format](const Task& task) {
      return Reply{.payload = convert_block(task.record, format)};
    };
    return arguments_.run("convert", {convert},
                          [](const Outcome& outcome) { print_line(outcome.payload); });
  }

 private:
  BatchArguments arguments_;
  std::string format_ = "jsonl";
};

const Registration<ConvertCommand> kConvert({
    .name = "convert",
    .summary = "Print blocks as JSON Lines or as Graphviz DOT",
    .examples = R"(
        # A folder of DOT files as one file
        supersched convert graphs/ > blocks.jsonl
        # And back
        supersched convert blocks.jsonl --to dot > blocks.dot)",
});

}  // namespace
}  // namespace supersched::cli
