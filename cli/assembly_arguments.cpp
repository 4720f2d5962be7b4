#include "cli/assembly_arguments.hpp"

#include "cli/batch_arguments.hpp"
#include "cli/output_files.hpp"

namespace supersched::cli {

void declare_model(Options& options, assembly::SourceOptions& source) {
  options.add("--no-volatile", source.no_volatile,
              "Promise that no access is volatile or a relaxed atomic, so that accesses may pass "
              "one another where they cannot overlap");
  options.add("--no-alias", source.no_alias,
              "Promise that memory reached from different pointer arguments never overlaps");
  options.add("--standard-abi", source.standard_abi,
              "Promise that callers and callees assume no more than the standard calling "
              "convention, which frees its caller-saved registers");
  options.add("-m,--machine FILE", source.machine,
              "Corrections to LLVM's latencies and units, as JSON");
}

void declare_reorder_only(Options& options, assembly::SourceOptions& source) {
  options.add("--reorder-only", source.reorder_only,
              "Only reorder: no renaming, no changed offsets and no pipelining");
}

void AssemblyArguments::declare(Options& options) {
  options_ = &options;
  options
      .add("FILE", file,
           "AArch64 or RISC-V assembly, compiled or written by hand, or - for standard input")
      .required();
  options
      .add("--cpu C", cpu,
           "An in-order CPU, as -mcpu names it: cortex-a55, cortex-a510+crypto, sifive-u74, ...")
      .required();
  options.add("-I,--include FOLDER", source.preprocessor.include_folders,
              "Where #include and .include also look; may be repeated");
  options.add("-D,--define NAME[=VALUE]", source.preprocessor.defines,
              "A macro for the C preprocessor, which reads .S files; may be repeated");
  options.add("--function NAME", source.regions.functions, "Only this function; may be repeated");
  declare_model(options, source);
  options
      .add("--exit-policy P", source.exit_policy,
           "Take a branch that has no counts to leave P% of the times that it is reached")
      .at_most(kLargestExitPolicy);
  options.add("--branch-counts FILE", source.branch_counts,
              R"(JSON Lines such as {"line": 120, "taken": 900, "not_taken": 100})");
  options.add("--basic-blocks", source.regions.basic_blocks, "End a region at every branch");
}

void AssemblyArguments::require_safe_outputs(const assembly::SourceFile& read) const {
  Options all = *options_;
  std::vector<std::string> included = read.listing.included;
  all.add("FILE", included, "");
  cli::require_safe_outputs(all);
}

}  // namespace supersched::cli
