#include <deque>
#include <filesystem>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include "cli/batch_arguments.hpp"
#include "cli/output_files.hpp"
#include "cli/terminal.hpp"
#include "formats/input_file.hpp"
#include "formats/output_file.hpp"
#include "models/input_error.hpp"
#include "workflows/extract/extraction.hpp"

namespace supersched::cli {
namespace {

class ExtractCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.add("FILE...", files_, "LLVM IR or bitcode, or - for standard input").required();
    options.add("--cpu C", cpu_,
                "The CPU, as -mcpu names it (default: the one it was compiled for)");
    options.add("--stage S", stage_, "Before or after register allocation").one_of({"pre", "post"});
    options
        .add("--machine-output FILE", machine_path_,
             "Write the CPU's own machine, and give the instructions its classes in place of the "
             "five of the built-in machines")
        .writes(OutputKind::kMachine);
    batch_.declare_jobs(options);
  }

  ExitStatus run() override {
    refuse_wrong_files();
    const extract::Settings settings{.cpu = boost::to_lower_copy(cpu_),
                                     .stage = stage_ == "pre" ? extract::Stage::kBeforeAllocation
                                                              : extract::Stage::kAfterAllocation,
                                     .own_classes = !machine_path_.empty()};
    std::deque<extract::Extraction> running;
    bool succeeded = true;
    for (auto next = files_.begin(); next != files_.end() || !running.empty();
         running.pop_front()) {
      while (next != files_.end() && count_of(running) < batch_.jobs) {
        running.emplace_back(*next++, settings);
      }
      succeeded = take(running.front().path(), running.front().finish()) && succeeded;
    }
    if (succeeded && settings.own_classes && machine_.empty()) {
      throw InputError("there is no machine to write, since no function names a CPU");
    }
    return succeeded ? ExitStatus::kSuccess : ExitStatus::kSomeFailed;
  }

 private:
  void refuse_wrong_files() const {
    if (machine_path_ == kStandardOutput) {
      throw InputError("the functions go to standard output, so --machine-output needs a file");
    }
    for (const std::string& path : files_) {
      if (path == kStandardInput) continue;
      if (!std::filesystem::exists(path)) throw InputError(path + ": no such file");
      if (std::filesystem::is_directory(path)) {
        throw InputError(fmt::format("{0} is a folder; name its files, as in {0}/*.bc", path));
      }
    }
  }

  /// Prints what the file gave, and says whether all was well.
  bool take(const std::string& path, const extract::ExtractedFile& file) {
    for (const std::string& message : file.messages) complain(fmt::format("{}: {}", path, message));
    if (machine_.empty() && !file.machine.empty()) {
      machine_ = file.machine;
      write_file(machine_path_, machine_);
    }
    if (!file.machine.empty() && file.machine != machine_) {
      complain(path + ": it is for another CPU than the files before it, and there is one machine");
      return false;
    }
    print(file.functions);
    flush_output();
    return file.succeeded;
  }

  std::vector<std::string> files_;
  std::string cpu_;
  std::string stage_ = "pre";
  std::string machine_path_;
  BatchArguments batch_;
  std::string machine_;  // As it was written.
};

const Registration<ExtractCommand> kExtract({
    .name = "extract",
    .summary = "Turn LLVM IR or bitcode into profiled functions, which regions reads",
    .examples = R"(
        # From a program and its profile to how far the heuristics are from optimal
        clang-19 -O3 -fprofile-instr-use=p.profdata -emit-llvm -c kernel.c
        supersched extract kernel.bc | supersched regions - --kind superblock -m realistic-4 |
            supersched compare - -m realistic-4
        # After register allocation, for the CPU's own machine
        supersched extract kernel.bc --cpu cortex-a55 --stage post --machine-output a55.json)",
});

}  // namespace
}  // namespace supersched::cli
