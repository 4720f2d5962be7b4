
#include <algorithm>

#include "learning/training_set.hpp"

namespace supersched {
namespace {

constexpr double kChanceOfNewWeights = 0.6;
constexpr double kChanceOfEachChange = 0.04;
constexpr int kMostExtraLatency = 4;
constexpr int kOneInUnpipelined = 5;  // One in this many slowed instructions also holds its unit.
constexpr int kOneInRarelyTaken = 3;  // As in real profiles, many branches are hardly ever taken.
constexpr double kRarity = 100;

void vary_weights(Block& block, Draw& draw) {
  double reaching = 1;
  Instruction* last = nullptr;
  for (Instruction& instruction : block.instructions) {
    if (!instruction.exit) continue;
    const double share = draw.share();
    const double taken =
        draw.below(kOneInRarelyTaken) == 0 ? share * share * share / kRarity : share / 2;
    instruction.exit = reaching * taken;
    reaching -= reaching * taken;
    last = &instruction;
  }
  if (last != nullptr) last->exit = last->exit.value_or(0) + reaching;
}

/// The edges that carry its result grow with it.
void slow_down(Block& block, Index i, Cycle extra) {
  Instruction& instruction = block.instructions[i];
  for (Edge& edge : block.edges) {
    if (edge.from == i && edge.latency == instruction.latency) edge.latency += extra;
  }
  instruction.latency += extra;
}

}  // namespace

Block vary_block(Block block, Draw& draw) {
  if (draw.share() < kChanceOfNewWeights) vary_weights(block, draw);
  if (!block.partial.cycles.empty()) return block;
  for (Index i = 0; i < count_of(block.instructions); ++i) {
    Instruction& instruction = block.instructions[i];
    if (instruction.exit) continue;
    if (draw.share() < kChanceOfEachChange) instruction.serializing = !instruction.serializing;
    if (draw.share() >= kChanceOfEachChange) continue;
    slow_down(block, i, 1 + static_cast<Cycle>(draw.below(kMostExtraLatency)));
    if (draw.below(kOneInUnpipelined) == 0)
      instruction.occupancy = std::max(1, instruction.latency - 1);
  }
  return block;
}

}  // namespace supersched
