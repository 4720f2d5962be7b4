#include "cli/assembly_arguments.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "workflows/launcher/launcher.hpp"

namespace supersched::cli {
namespace {

class CcCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.add(std::string(kOtherCommand), command_, "Clang or GCC, and its arguments").required();
    options.add("--cpu C", options_.cpu,
                "An in-order CPU (default: the compiler's -mcpu, or else its -mtune)");
    declare_model(options, options_.source);
    declare_reorder_only(options, options_.source);
    options.add("--max-growth P", options_.growth_percent,
                "Pipelining may add P% to a file's instructions");
    constexpr double kMostEffort = 1e9;
    options.add("--effort N", options_.effort, "Search steps for each instruction of a file")
        .at_most(kMostEffort);
  }

  ExitStatus run() override {
    const std::optional<int> status = assembly::launch(command_, options_, complain);
    if (!status) assembly::become(command_);
    return static_cast<ExitStatus>(*status);
  }

 private:
  assembly::Words command_;
  assembly::LaunchOptions options_;
};

const Registration<CcCommand> kCc({
    .name = "cc",
    .summary = "Run a compiler, with optimize between its assembly and its assembler",
    .examples = R"(
        # One file
        supersched cc clang --target=aarch64-linux-gnu -mcpu=cortex-a55 -O3 -c kernel.c
        # A project's own build
        make CC="supersched cc aarch64-linux-gnu-gcc" CFLAGS="-O3 -mcpu=cortex-a55"
        cmake -B build -DCMAKE_C_COMPILER_LAUNCHER='supersched;cc')",
});

}  // namespace
}  // namespace supersched::cli
