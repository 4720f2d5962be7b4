#include "heuristics/learned/learned_heuristics.hpp"

#include <cstdint>

namespace supersched {
namespace {

/// The build takes these from learned.json, part by part.
constexpr std::int32_t kLearnedWeights[] = {
#include "learned_weights.inc"
};
static_assert(sizeof kLearnedWeights == sizeof(Network));

Network learned_network() {
  Network network;
  const std::int32_t* next = kLearnedWeights;
  for_each_part(
      [&](const char*, auto& weights) {
        for (float& weight : weights) weight = static_cast<float>(*next++) / kWeightScale;
      },
      network);
  return network;
}

/// The model is made at its first use, and then shared by all problems.
template <auto kMake>
Chooser builtin_chooser(const Problem& problem) {
  static const LearnedModel model = std::make_shared<const decltype(kMake())>(kMake());
  return model_chooser(model, problem);
}

}  // namespace

std::vector<Heuristic> learned_heuristics() {
  return {
      {"russell-basic-block", "the decision tree that Russell learned for basic blocks",
       builtin_chooser<russell_basic_block_tree>},
      {"russell-superblock", "the decision tree that Russell learned for superblocks",
       builtin_chooser<russell_superblock_tree>},
      {"learned", "a small neural network that weighs each choice's effect on the exits' bounds",
       builtin_chooser<learned_network>}};
}

Chooser model_chooser(const LearnedModel& model, const Problem& problem) {
  if (const auto* tree = std::get_if<SharedTree>(&model)) {
    return tree_chooser(*tree, std::make_shared<Features>(problem));
  }
  if (const auto* network = std::get_if<SharedNetwork>(&model)) return network_chooser(*network);
  return TermValues(problem).chooser(std::get<Polynomial>(model));
}

}  // namespace supersched
