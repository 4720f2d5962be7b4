// The forms in which `label` writes its labels. docs/labels.md defines them.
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
#include "workflows/output/table.hpp"

namespace supersched {

/// Writes one line of JSON.
std::string labels_to_json(std::string_view name, std::string_view machine, const Labels& labels,
                           bool with_regret);

/// Reads a line that labels_to_json() wrote. Throws InputError.
Labels parse_labels(std::string_view line);

/// Totals any number of blocks, for people to read.
struct LabelTally {
  std::int64_t blocks = 0;
  std::int64_t complete = 0;  ///< These blocks have a proved optimum and no unknown label.
  std::int64_t unsolved = 0;  ///< These have no proved optimum, and so no steps.
  std::int64_t steps = 0;
  std::int64_t optimal = 0;
  std::int64_t non_optimal = 0;
  std::int64_t unknown = 0;
  std::int64_t mistakes = 0;  ///< These steps took a non-optimal choice.
  double seconds = 0;

  void add(const Labels& labels);
  [[nodiscard]] Table table(const std::string& machine) const;
};

/// Shows one block's walk, with a row for each step.
Table walk_table(const std::string& name, const Labels& labels);

class Features;

/// Writes labels with the features of their states, as CSV files.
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
  Index own_count_;     // So many features describe an instruction.
  Index shared_place_;  // The other features follow this many of those.

  // These describe the step that is being written.
  std::string line_;
  std::string prefix_;        // These columns say which step it is.
  std::string shared_;        // All its ready instructions share these features.
  std::vector<Index> ready_;  // The optimal ones come first, then the non-optimal and the unknown.
  std::vector<double> own_;   // It has a row of features for each of ready_.
};

}  // namespace supersched
