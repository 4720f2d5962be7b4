// What `train` and `tune` share: the blocks that they learn from and the file that they write.
#pragma once

#include <string>

#include "cli/batch_arguments.hpp"
#include "formats/model_file.hpp"
#include "learning/training_set.hpp"

namespace supersched::cli {

struct LearningArguments {
  BatchArguments batch;
  TrainingSelection selection;
  std::string output;

  void declare(Options& options);
  [[nodiscard]] TrainingSet read_blocks() const {
    TrainingSelection full = selection;
    full.latency_attribute = batch.latency_attribute;
    return {batch.files, batch.machines(), full};
  }
  void save(const LearnedModel& model, const TrainingSet& set) const;
};

}  // namespace supersched::cli
