// A study meets the same problem again and again: policies agree on blocks with few exits, most
// sampled profiles repeat, and programs have identical blocks.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "models/block.hpp"
#include "models/result.hpp"

namespace supersched {

class ScheduleMemo {
 public:
  /// One result for each scheduler.
  using Results = std::vector<Result>;

  /// Turns to a block on a machine. Its name, frequency, ops and weights do not set it apart.
  /// Results given out before may be dropped now, to keep memory bounded.
  void turn_to(const Block& block, Index machine);

  /// The results for that block with the weights of `told`, of which only the ratios matter.
  /// `schedule` is called if they are new, on `told` with its weights in lowest terms.
  const Results& results_for(Block& told, const std::function<Results(const Block&)>& schedule);

 private:
  using ByWeights = std::map<std::vector<Weight>, Results>;

  std::map<std::pair<Index, std::string>, ByWeights> by_shape_;
  ByWeights* current_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace supersched
