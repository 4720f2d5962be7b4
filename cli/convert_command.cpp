#include "cli/batch_arguments.hpp"
#include "cli/terminal.hpp"
#include "formats/block_file.hpp"
#include "formats/minizinc.hpp"
#include "models/input_error.hpp"

namespace supersched::cli {
namespace {

class ConvertCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.add("--to FORMAT", format_, "What to print").one_of({"jsonl", "dot", "minizinc"});
    options.add("-m,--machine M", machine_, "For minizinc: a built-in machine's name, or a file");
    arguments_.declare_inputs(options);
  }

  ExitStatus run() override {
    if (format_ == "minizinc") return print_model();
    if (!machine_.empty()) throw InputError("--machine is only for --to minizinc");
    const Format format = format_ == "dot" ? Format::kDot : Format::kJson;
    const auto convert = [format](const Task& task) {
      return Reply{.payload = convert_block(task.record, format)};
    };
    return arguments_.run("convert", {convert},
                          [](const Outcome& outcome) { print_line(outcome.payload); });
  }

 private:
  /// Nothing is printed until the input is known to have just one block.
  ExitStatus print_model() {
    if (machine_.empty()) throw InputError("--to minizinc needs --machine");
    arguments_.machine_names = {machine_};
    arguments_.gives_verdict = true;
    const auto convert = [this](const Task& task) {
      return Reply{.payload = block_to_minizinc(arguments_.read_block(task), arguments_.machine())};
    };
    std::string model;
    const ExitStatus status = arguments_.run("convert", {convert}, [&](const Outcome& outcome) {
      if (!model.empty())
        throw InputError("a MiniZinc model is of one block, but the input has more; see --name");
      model = outcome.payload;
    });
    if (status == ExitStatus::kSuccess) print(model);
    return status;
  }

  BatchArguments arguments_;
  std::string format_ = "jsonl";
  std::string machine_;
};

const Registration<ConvertCommand> kConvert({
    .name = "convert",
    .summary = "Print blocks as JSON Lines or Graphviz DOT, or one as a MiniZinc model",
    .examples = R"(
        # A folder of DOT files as one file
        supersched convert graphs/ > blocks.jsonl
        # And back
        supersched convert blocks.jsonl --to dot > blocks.dot
        # A model for another solver
        supersched convert example.json --to minizinc --machine realistic-4 > example.mzn)",
});

}  // namespace
}  // namespace supersched::cli
