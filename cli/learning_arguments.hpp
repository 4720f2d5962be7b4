// What `train` and `tune` share: the blocks that they learn from and the file that they write.
#pragma once

#include <string>

#include <fmt/format.h>

#include "cli/batch_arguments.hpp"
#include "cli/output_files.hpp"
#include "cli/terminal.hpp"
#include "formats/model_file.hpp"
#include "learning/training_set.hpp"
#include "workflows/output/table.hpp"

namespace supersched::cli {

struct LearningArguments {
  BatchArguments batch;
  TrainingSelection selection;
  std::string output;

  void declare(Options& options) {
    batch.declare_inputs(options);
    batch.declare_machines(options);
    options.add("-o,--output FILE", output, "Where to write the heuristic")
        .required()
        .writes(OutputKind::kHeuristic);
    options.add("--leave-out GROUP", selection.left_out_groups, "Groups to keep for testing")
        .several();
    options.add("--seed N", selection.seed, "The same seed and input give the same file");
    options.add("--max-instructions N", selection.most_instructions, "Larger blocks are left out")
        .at_least(1);
    options.add("--max-blocks N", selection.most_blocks, "A larger input is sampled at random")
        .at_least(1);
  }

  [[nodiscard]] TrainingSet read_blocks() const {
    TrainingSelection full = selection;
    full.latency_attribute = batch.latency_attribute;
    full.filter = batch.filter;
    return {batch.files, batch.machines(), full};
  }

  void save(const LearnedModel& model, const TrainingSet& set) const {
    const std::string origin = fmt::format("{}, seed {}", set.description(), selection.seed);
    write_file(output, model_to_json(model, origin));
    print_line(printable(fmt::format("Wrote {}, learned from {}.", output, origin)));
  }
};

}  // namespace supersched::cli
