#include "supersched/heuristics/learning/learned_heuristics.hpp"

#include "supersched/heuristics/learning/model_file.hpp"
#include "supersched/instances/record_reader.hpp"

namespace supersched {
namespace {

constexpr std::string_view kLearnedJson =
#include "learned.inc"
    ;

Chooser model_chooser(const LearnedModel& model, const Problem& problem) {
  if (const auto* tree = std::get_if<SharedTree>(&model)) {
    return tree_chooser(*tree, std::make_shared<Features>(problem));
  }
  if (const auto* network = std::get_if<SharedNetwork>(&model)) return network_chooser(*network);
  return TermValues(problem).chooser(std::get<Polynomial>(model));
}

template <DecisionTree (*kMake)()>
Chooser published_tree_chooser(const Problem& problem) {
  static const LearnedModel model = std::make_shared<const DecisionTree>(kMake());
  return model_chooser(model, problem);
}

Chooser learned_chooser(const Problem& problem) {
  static const LearnedModel model = parse_model({.text = kLearnedJson});
  return model_chooser(model, problem);
}

}  // namespace

std::vector<Heuristic> learned_heuristics() {
  return {
      {"russell-basic-block", "the decision tree that Russell learned for basic blocks",
       published_tree_chooser<russell_basic_block_tree>},
      {"russell-superblock", "the decision tree that Russell learned for superblocks",
       published_tree_chooser<russell_superblock_tree>},
      {"learned", "a small neural network that weighs each choice's effect on the exits' bounds",
       learned_chooser}};
}

Heuristic load_heuristic(const std::string& path) {
  LearnedModel model;
  read_only_record(path, [&](const Record& record) { model = parse_model(record); });
  return {path, "a learned heuristic",
          [model](const Problem& problem) { return model_chooser(model, problem); }};
}

}  // namespace supersched
