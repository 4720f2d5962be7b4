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
             "For the new assembly, or - for standard output. Without it, only the report "
             "is printed")
        .writes(OutputKind::kAssembly);
    declare_reorder_only(options, arguments_.source);
    options.add("--max-growth P", max_growth_,
                "Pipelining may add P% to the file's instructions (default: 10, but at least 500 "
                "instructions)");
    options.add("--top N", rows_, "Report the N regions that gain most");
    options
        .add("--exact-lines", exact_lines_,
             "Has no effect: every instruction keeps its source line")
        .advanced();
    batch_.default_time_limit = 1;
    batch_.declare_limits(options);
    options.add("--total-time S", batch_.total_time, "Seconds for the whole file");
    batch_.declare_jobs(options);
    batch_.declare_json(options);
    options
        .add("--shuffle SEED", shuffle_seed_,
             "Write a random legal rewrite instead, to test that the program still works")
        .advanced();
  }

  ExitStatus run() override {
    const auto decoder = assembly::open_decoder(arguments_.cpu);
    const assembly::SourceFile source(arguments_.file, *decoder, arguments_.source);
    arguments_.require_safe_outputs(source);
    for (const std::string& pattern : source.unmatched)
      complain(fmt::format("the correction {:?} matches no instruction", pattern));
    assembly::OptimizeOptions options{.reorder_only = arguments_.source.reorder_only,
                                      .growth = growth_of(source)};
    auto results = shuffle_seed_ ? assembly::shuffle_regions(source, options, *shuffle_seed_)
                                 : optimize(source, options);
    const std::string text = assembly::validated_text(source, results, complaint());
    const std::string report = batch_.json ? assembly::report_as_json(source, results)
                                           : assembly::report_for_terminal(source, results, rows_);
    if (!output_.empty()) write_file(output_, text);
    output_ == "-" ? fmt::print(stderr, "{}", report) : print(report);
    return status_;
  }

 private:
  /// Gives what reports a region that failed, and makes the command fail with it.
  [[nodiscard]] assembly::Complaint complaint() {
    return [this](std::string_view error) {
      complain(error);
      status_ = ExitStatus::kSomeFailed;
    };
  }

  [[nodiscard]] Index growth_of(const assembly::SourceFile& source) const {
    constexpr double kPercent = 10;
    constexpr double kLeast = 500;  // A small file is likely to be all kernel.
    const double growth = source.instruction_count() * max_growth_.value_or(kPercent) / 100;
    return static_cast<Index>(
        std::clamp<double>(growth, max_growth_ ? 0 : kLeast, assembly::kMostStatements));
  }

  /// With no limit given, a file of this many instructions has these seconds or steps. A larger one
  /// has more in step.
  void set_default_limits(const assembly::SourceFile& source, assembly::OptimizeOptions& options) {
    constexpr double kInstructions = 30'000;
    constexpr double kSeconds = 40;
    constexpr double kSteps = 2e7;
    const double scale = std::max(1.0, source.instruction_count() / kInstructions);
    batch_.time_limit = batch_.default_time_limit;
    if (options.reorder_only) batch_.total_time = kSeconds * scale;
    if (options.reorder_only) return;
    options.effort = assembly::effort_within(source, static_cast<std::uint64_t>(kSteps * scale));
  }

  std::vector<assembly::RegionResult> optimize(const assembly::SourceFile& source,
                                               assembly::OptimizeOptions& options) {
    if (!batch_.time_limit && !batch_.work_limit && !batch_.total_time)
      set_default_limits(source, options);
    batch_.noun = "region";
    options.batch = batch_.batch_options("optimize");
    ProgressBar bar;
    options.batch.on_progress = [&](const BatchProgress& progress) {
      bar.show(progress.share, fmt::format("{} of {} regions, {} open", progress.done,
                                           source.regions.size(), progress.unsettled));
    };
    return assembly::optimize_regions(source, options, complaint());
  }

  AssemblyArguments arguments_;
  BatchArguments batch_;
  std::string output_;
  std::optional<double> max_growth_;
  std::uint64_t rows_ = 20;
  bool exact_lines_ = false;
  std::optional<std::uint64_t> shuffle_seed_;
  ExitStatus status_ = ExitStatus::kSuccess;
};

const Registration<OptimizeCommand> kOptimize({
    .name = "optimize",
    .summary = "Reorder, rename and pipeline assembly for an in-order CPU",
    .examples = R"(
        # After: clang -O3 -mcpu=cortex-a55 -S kernel.c
        supersched optimize kernel.s --cpu cortex-a55 -o kernel.opt.s
        # A hand-written file, with its headers and macros
        supersched optimize kernel.S --cpu cortex-a55 -I include -D BITDEPTH=8 -o kernel.opt.S
        # One kernel, with all three promises and a minute for each region
        supersched optimize kernel.s --cpu cortex-a55 --function idct --no-volatile --no-alias --standard-abi -t 60 -o kernel.opt.s)",
});

}  // namespace
}  // namespace supersched::cli
