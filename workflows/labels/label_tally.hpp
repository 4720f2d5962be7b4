// What `label` prints for people.
#pragma once

#include <cstdint>
#include <string>

#include "solver/labels/labels.hpp"
#include "workflows/output/table.hpp"

namespace supersched {

/// Totals over any number of blocks.
struct LabelTally {
  std::int64_t blocks = 0;
  std::int64_t complete = 0;  ///< These blocks have a proved optimum and no unknown label.
  std::int64_t unsolved = 0;  ///< These have no proved optimum, and so no steps.
  std::int64_t steps = 0;
  std::int64_t optimal = 0;
  std::int64_t non_optimal = 0;
  std::int64_t unknown = 0;
  std::int64_t mistakes = 0;  ///< Steps whose chosen choice is non-optimal.
  double seconds = 0;

  void add(const Labels& labels);
  [[nodiscard]] Table table(const std::string& machine) const;
};

/// One block's walk, a row for each step.
Table walk_table(const std::string& name, const Labels& labels);

}  // namespace supersched
