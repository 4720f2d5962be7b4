// Labels with the features of their states, as CSV files.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/output_file.hpp"
#include "models/block.hpp"
#include "models/machine.hpp"
#include "solver/labels/labels.hpp"

namespace supersched {

class Features;

class LabelCsv {
 public:
  /// Begins those files whose path is not empty. A failure to write throws std::system_error.
  LabelCsv(const std::string& rows_path, const std::string& pairs_path, bool with_regret);

  void add(std::int64_t index, const Block& block, const Machine& machine,
           std::span<const Step> steps);
  /// Until this call, the files are as they were.
  void commit();

 private:
  void read_values(const Step& step, Features& features);
  const std::string& row(const Step& step, Index r);
  const std::string& pair(Index first, Index second, bool first_is_optimal);

  std::optional<OutputFile> rows_;
  std::optional<OutputFile> pairs_;
  bool with_regret_;
  Index own_count_;  // The first so many features describe an instruction.

  // These describe the step that is being written.
  std::string line_;
  std::string prefix_;        // The columns that say which step it is.
  std::string shared_;        // The features that all its ready instructions share.
  std::vector<Index> ready_;  // The optimal ones, the non-optimal, then the unknown.
  std::vector<double> own_;   // It has a row of features for each of ready_.
};

}  // namespace supersched
