#include <cstdio>

#include <fmt/format.h>

#include "cli/assembly_arguments.hpp"
#include "cli/batch_arguments.hpp"
#include "cli/output_files.hpp"
#include "cli/terminal.hpp"
#include "workflows/assembly/optimize_report.hpp"

namespace supersched::cli {
namespace {

class OptimizeCommand final : public Command {
 public:
  void declare(Options& options) override {
    arguments_.declare(options);
    options
        .add("-o,--output FILE", output_,
             "For the reordered assembly, or - for standard output. Without it, only the report "
             "is printed")
        .writes(OutputKind::kAssembly);
    options
        .add("--exact-lines", exact_lines_,
             "Has no effect: every instruction keeps its source line")
        .advanced();
    batch_.default_time_limit = 1;
    batch_.declare_limits(options);
    options.add("--total-time S", batch_.total_time,
                "Seconds for the whole file (default: 40, and more in step past 30,000 "
                "instructions, unless another limit is given)");
    batch_.declare_jobs(options);
    batch_.declare_json(options);
    options
        .add("--shuffle SEED", shuffle_seed_,
             "Write a random legal order instead, to test that the program still works")
        .advanced();
  }

  ExitStatus run() override {
    const auto decoder = assembly::open_decoder(arguments_.cpu);
    const assembly::SourceFile source(arguments_.file, *decoder, arguments_.source);
    arguments_.require_safe_outputs(source);
    auto reorderings =
        shuffle_seed_ ? assembly::shuffle_regions(source, *shuffle_seed_) : optimize(source);
    const std::string text = assembly::validated_text(
        source, reorderings, {arguments_.source.regions.no_volatile}, failed_);
    const std::string report = batch_.json ? assembly::report_as_json(source, reorderings)
                                           : assembly::report_for_terminal(source, reorderings);
    if (!output_.empty()) write_file(output_, text);
    output_ == "-" ? fmt::print(stderr, "{}", report) : print(report);
    return status_;
  }

 private:
  static double default_total_time(const assembly::SourceFile& source) {
    constexpr double kSeconds = 40;
    constexpr double kInstructions = 30'000;
    double instructions = 0;
    for (const assembly::CodeRegion& region : source.regions)
      instructions += count_of(region.statements);
    return kSeconds * std::max(1.0, instructions / kInstructions);
  }

  std::vector<assembly::Reordering> optimize(const assembly::SourceFile& source) {
    if (!batch_.time_limit && !batch_.work_limit && !batch_.total_time) {
      batch_.time_limit = batch_.default_time_limit;
      batch_.total_time = default_total_time(source);
    }
    batch_.noun = "region";
    BatchOptions options = batch_.batch_options("optimize");
    ProgressBar bar;
    options.on_progress = [&](const BatchProgress& progress) {
      bar.show(progress.share, fmt::format("{} of {} regions, {} open", progress.done,
                                           source.regions.size(), progress.unsettled));
    };
    return assembly::optimize_regions(source, options, failed_);
  }

  AssemblyArguments arguments_;
  BatchArguments batch_;
  std::string output_;
  bool exact_lines_ = false;
  std::optional<std::uint64_t> shuffle_seed_;
  ExitStatus status_ = ExitStatus::kSuccess;
  std::function<void(std::string_view)> failed_ = [this](std::string_view error) {
    complain(error);
    status_ = ExitStatus::kSomeFailed;
  };
};

const Registration<OptimizeCommand> kOptimize({
    .name = "optimize",
    .summary = "Reorder assembly into the fastest order for an in-order CPU",
    .examples = R"(
        # After: clang -O3 -mcpu=cortex-a55 -S kernel.c
        supersched optimize kernel.s --cpu cortex-a55 -o kernel.opt.s
        # A hand-written file, with its headers and macros
        supersched optimize kernel.S --cpu cortex-a55 -I include -D BITDEPTH=8 -o kernel.opt.S
        # One function, with loads free to pass each other and a minute for each region
        supersched optimize kernel.s --cpu cortex-a55 --function idct --no-volatile -t 60 -o kernel.opt.s)",
});

}  // namespace
}  // namespace supersched::cli
