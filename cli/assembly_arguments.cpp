#include "cli/assembly_arguments.hpp"

#include <filesystem>

#include "cli/batch_arguments.hpp"
#include "cli/side_files.hpp"
#include "models/input_error.hpp"

namespace supersched::cli {

void AssemblyArguments::declare(Options& options) {
  options.add("FILE", file, "AArch64 or RISC-V assembly from clang or GCC, or - for standard input")
      .required();
  options.add("--cpu C", cpu, "An in-order CPU, as -mcpu names it: cortex-a55, sifive-u74, ...")
      .required();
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

void AssemblyArguments::require_new(const std::string& path) const {
  require_writable(path);
  for (const std::string& input : {file, source.branch_counts}) {
    std::error_code missing;
    if (std::filesystem::equivalent(path, input, missing)) {
      throw InputError("cannot write " + path + ": this command also reads it");
    }
  }
}

}  // namespace supersched::cli
