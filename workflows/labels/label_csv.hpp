// Labels with the features of their states, as CSV files that are written as the blocks come.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/file.hpp"
#include "models/block.hpp"
#include "models/machine.hpp"
#include "solver/labels/labels.hpp"

namespace supersched {

class Features;

class LabelCsv {
 public:
  /// Creates those files whose path is not empty. A failure to write throws std::system_error.
  LabelCsv(const std::string& rows_path, const std::string& pairs_path, bool with_regret);

  void add(std::int64_t index, const Block& block, const Machine& machine,
           std::span<const Step> steps);

 private:
  struct Output {
    File file;
    std::string held;

    void write_if_over(std::size_t bytes);
  };

  void write_held();
  void read_values(const Step& step, Features& features);
  void add_rows(const Step& step);
  void add_pairs(const Step& step);
  void add_pair(Index first, Index second, bool first_is_optimal);

  Output rows_;
  Output pairs_;
  bool with_regret_;
  Index own_count_;  // The features of an instruction, which come first.

  // Of the step in hand.
  std::string prefix_;
  std::string shared_;
  std::vector<Index> ready_;  // The optimal ones, the non-optimal, then the unknown.
  std::vector<double> own_;   // A row for each of ready_.
};

}  // namespace supersched
