// A study meets the same problem again and again: policies agree on blocks with few exits, most
// sampled profiles repeat, and programs have identical blocks.
#pragma once

#include <functional>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "formats/block_file.hpp"
#include "models/block.hpp"
#include "models/result.hpp"

namespace supersched {

class ScheduleMemo {
 public:
  /// There is one result for each scheduler.
  using Results = std::vector<Result>;

  /// Turns to a block on a machine. Its name, frequency, ops and weights do not set it apart.
  /// Results given out before may be dropped now, to keep memory bounded.
  void turn_to(const Block& block, Index machine) {
    if (bytes_ > kMemoBytes) {
      by_shape_.clear();
      bytes_ = 0;
    }
    const auto [entry, is_new] = by_shape_.try_emplace({machine, shape_of(block)});
    if (is_new) bytes_ += entry->first.second.size();
    current_ = &entry->second;
  }

  /// Gives the results for that block with the weights of `told`, of which only the ratios matter.
  /// `schedule` is called if they are new, on `told` with its weights in lowest terms.
  const Results& results_for(Block& told, const std::function<Results(const Block&)>& schedule) {
    std::vector<Weight> weights = reduce_weights(told);
    if (const auto known = current_->find(weights); known != current_->end()) return known->second;
    Results results = schedule(told);
    bytes_ += results.size() * (sizeof(Result) + 2 * sizeof(Cycle) * told.instructions.size());
    return current_->emplace(std::move(weights), std::move(results)).first->second;
  }

 private:
  static constexpr std::size_t kMemoBytes = std::size_t{64} << 20;
  using ByWeights = std::map<std::vector<Weight>, Results>;

  static std::string shape_of(Block block) {
    block.name = block.group = "";
    block.frequency = 1;
    for (Instruction& instruction : block.instructions) {
      instruction.op.clear();
      if (instruction.exit) instruction.exit = 1;
    }
    return block_to_json(block);
  }

  static std::vector<Weight> reduce_weights(Block& block) {
    const std::vector<Exit> exits = exits_of(block);
    Weight divisor = 0;
    for (const Exit& exit : exits) divisor = std::gcd(divisor, exit.weight);
    std::vector<Weight> weights;
    for (const Exit& exit : exits) {
      weights.push_back(exit.weight / std::max<Weight>(divisor, 1));
      block.instructions[exit.node].exit = static_cast<double>(weights.back());
    }
    return weights;
  }

  std::map<std::pair<Index, std::string>, ByWeights> by_shape_;
  ByWeights* current_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace supersched
