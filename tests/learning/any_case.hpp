#pragma once

#include "tests/support/random_cases.hpp"
#include "tests/support/random_pipelines.hpp"
#include "tests/support/random_trees.hpp"

namespace supersched::testing {

/// A treegion, a block on a pipeline, a superblock or a basic block. Some have pins.
inline Case case_of_any_sort(unsigned seed) {
  const CaseShape shape{.most = 24, .pin_chance = 0.2};
  if (seed % 4 == 0) return random_tree(seed, shape);
  return seed % 4 == 1 ? random_pipeline(seed, shape) : random_case(seed, shape);
}

}  // namespace supersched::testing
