#include "cli/assembly_arguments.hpp"

#include "cli/batch_arguments.hpp"
#include "cli/output_files.hpp"

namespace supersched::cli {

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
  options.add("--no-volatile", source.regions.no_volatile,
              "Promise that no load is volatile or a relaxed atomic, so that loads may pass loads");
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
