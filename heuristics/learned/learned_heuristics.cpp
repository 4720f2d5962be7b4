#include "heuristics/learned/learned_heuristics.hpp"

#include <cstdint>

#include "heuristics/learned/network/retries.hpp"

namespace supersched {
namespace {

/// The build takes these from learned.json, part by part.
constexpr auto kLearnedWeights = std::to_array<std::int32_t>({
#include "learned_weights.inc"
});

Networks learned_networks() {
  Networks networks{Network(kAllInputs), Network(kGlanceInputs)};
  std::size_t next = 0;
  const auto fill = [&](const char* /*name*/, auto weights) {
    for (float& weight : weights)
      weight = static_cast<float>(kLearnedWeights.at(next++)) / kWeightScale;
  };
  for_each_part(fill, networks.close);
  for_each_part(fill, *networks.glance);
  return networks;
}

template <class Model>
Heuristic builtin(std::string name, std::string summary, Model (*make)()) {
  return model_heuristic(std::move(name), std::move(summary),
                         std::make_shared<const Model>(make()));
}

}  // namespace

std::vector<Heuristic> learned_heuristics() {
  return {
      builtin("russell-basic-block", "the decision tree that Russell learned for basic blocks",
              russell_basic_block_tree),
      builtin("russell-superblock", "the decision tree that Russell learned for superblocks",
              russell_superblock_tree),
      builtin("learned", "small neural networks choose, and their least sure choices are retried",
              learned_networks)};
}

Chooser model_chooser(const LearnedModel& model, const Problem& problem) {
  if (const auto* tree = std::get_if<SharedTree>(&model)) {
    return tree_chooser(*tree, std::make_shared<Features>(problem));
  }
  if (const auto* networks = std::get_if<SharedNetworks>(&model)) return network_chooser(*networks);
  return TermValues(problem).chooser(std::get<Polynomial>(model));
}

Heuristic model_heuristic(std::string name, std::string summary, const LearnedModel& model) {
  Heuristic heuristic{std::move(name), std::move(summary), std::bind_front(model_chooser, model)};
  if (const auto* networks = std::get_if<SharedNetworks>(&model)) {
    heuristic.passes = [networks = *networks](const Problem& problem) {
      return schedule_with_retries(problem, networks);
    };
  }
  return heuristic;
}

}  // namespace supersched
