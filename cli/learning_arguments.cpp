#include "cli/learning_arguments.hpp"

#include <filesystem>

#include <fmt/format.h>

#include "cli/side_files.hpp"
#include "cli/terminal.hpp"
#include "formats/model_file.hpp"
#include "heuristics/learned/learned_heuristics.hpp"
#include "models/input_error.hpp"
#include "workflows/output/table.hpp"

namespace supersched::cli {

void LearningArguments::declare(Options& options) {
  batch.declare_inputs(options);
  batch.declare_machines(options);
  options.add("-o,--output FILE", output, "Where to write the heuristic").required();
  options.add("--leave-out GROUP", selection.left_out_groups, "Groups to keep for testing")
      .several();
  options.add("--seed N", seed, "The same seed and input give the same file");
  options.add("--max-instructions N", selection.most_instructions, "Larger blocks are left out")
      .at_least(1);
}

TrainingSet LearningArguments::read_blocks() const {
  require_writable(output);
  if (std::filesystem::is_regular_file(output) && !std::filesystem::is_empty(output)) {
    try {
      load_heuristic(output);
    } catch (const InputError&) {
      throw InputError(fmt::format("cannot write {}: it exists and holds no heuristic", output));
    }
  }
  return {batch.files, batch.machines(), selection};
}

void LearningArguments::save(const LearnedModel& model, const TrainingSet& set) const {
  const std::string origin = fmt::format("{}, seed {}", set.description(), seed);
  write_file(output, model_to_json(model, origin));
  print_line(printable(fmt::format("Wrote {}, learned from {}.", output, origin)));
}

}  // namespace supersched::cli
