#include "workflows/reports/schedule_memo.hpp"

#include <numeric>

#include "formats/block_file.hpp"

namespace supersched {
namespace {

constexpr std::size_t kMemoBytes = std::size_t{64} << 20;

std::string shape_of(Block block) {
  block.name = block.group = "";
  block.frequency = 1;
  for (Instruction& instruction : block.instructions) {
    instruction.op.clear();
    if (instruction.exit) instruction.exit = 1;
  }
  return block_to_json(block);
}

std::vector<Weight> reduce_weights(Block& block) {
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

}  // namespace

void ScheduleMemo::turn_to(const Block& block, Index machine) {
  if (bytes_ > kMemoBytes) {
    by_shape_.clear();
    bytes_ = 0;
  }
  const auto [entry, is_new] = by_shape_.try_emplace({machine, shape_of(block)});
  if (is_new) bytes_ += entry->first.second.size();
  current_ = &entry->second;
}

const ScheduleMemo::Results& ScheduleMemo::results_for(
    Block& told, const std::function<Results(const Block&)>& schedule) {
  std::vector<Weight> weights = reduce_weights(told);
  if (const auto known = current_->find(weights); known != current_->end()) return known->second;
  Results results = schedule(told);
  bytes_ += results.size() * (sizeof(Result) + 2 * sizeof(Cycle) * told.instructions.size());
  return current_->emplace(std::move(weights), std::move(results)).first->second;
}

}  // namespace supersched
