// What `train` and `tune` share: the blocks that they learn from and the file that they write.
#pragma once

#include <string>

#include "cli/batch_arguments.hpp"
#include "formats/model_file.hpp"
#include "workflows/training/training_set.hpp"

namespace supersched::cli {

struct LearningArguments {
  BatchArguments batch;
  Selection selection;
  std::string output;
  std::uint64_t seed = 1;

  void declare(Options& options);

  /// First makes sure that the output can be written, and replaces nothing but a heuristic.
  [[nodiscard]] TrainingSet read_blocks() const;
  void save(const LearnedModel& model, const TrainingSet& set) const;
};

}  // namespace supersched::cli
