
#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "models/input_error.hpp"
#include "solver/label_block.hpp"
#include "workflows/training/trainers.hpp"

namespace supersched {
namespace {

constexpr int kBlocksPerValidationBlock = 4;
constexpr int kFeaturesShown = 15;
constexpr int kStages = 3;

/// Takes the smallest groups first, for variety, while that comes nearer to the wanted share.
/// With only one group it takes none, and every fourth block validates.
std::set<std::string> validation_groups_of(const TrainingSet& set, const TreeTraining& options) {
  std::map<std::string, std::int64_t> sizes;
  for (std::int64_t c = 0; c < set.size(); ++c) ++sizes[set.group(c)];
  std::set<std::string> chosen(options.validation_groups.begin(), options.validation_groups.end());
  for (const std::string& group : chosen) {
    if (!sizes.contains(group)) {
      throw InputError(fmt::format("no block to learn from is in the group '{}'", group));
    }
  }
  if (!chosen.empty() || sizes.size() == 1) return chosen;
  std::vector<std::pair<std::string, std::int64_t>> by_size(sizes.begin(), sizes.end());
  std::ranges::stable_sort(by_size, {}, [](const auto& group) { return group.second; });
  std::int64_t wanted = set.size() / kBlocksPerValidationBlock;
  for (const auto& [group, size] : std::span(by_size).first(by_size.size() - 1)) {
    if (!chosen.empty() && size > 2 * wanted) break;
    chosen.insert(group);
    wanted -= size;
  }
  return chosen;
}

/// Counts each tree's non-optimal schedules. `optima` has 0 for a case in which no choice matters.
std::vector<int> count_misses(const TrainingSet& set, std::span<const double> optima,
                              const TrainingRun& run, std::span<const SharedTree> trees) {
  std::vector<int> misses(trees.size());
  for_each_case(
      set, run, run.stage("scheduling", 2, kStages),
      [&](std::int64_t c, const Limits& /*limits*/) {
        std::vector<Index> missing;
        if (optima[c] == 0) return std::tuple(missing);
        const Problem problem = set.problem(c);
        const auto features = std::make_shared<Features>(problem);
        for (Index t = 0; t < count_of(trees); ++t) {
          const auto schedule = run_chooser(problem, tree_chooser(trees[t], features));
          if (!schedule || problem.in_cycles(problem.cost(*schedule)) > optima[c])
            missing.push_back(t);
        }
        return std::tuple(missing);
      },
      [&](std::int64_t /*c*/, const std::vector<Index>& missing) {
        for (const Index t : missing) ++misses[t];
      });
  return misses;
}

Cell accuracy_cell(double error) { return Cell::number(100 * (1 - error), 2); }

Table features_table(const LearnedTree& learned) {
  Table table{.title = "The best features",
              .columns = {"rank", "feature", "accuracy %", "gain", "gain ratio"},
              .note = fmt::format("Of {} features, {} are kept, {} repeat another and {} are no "
                                  "better than a guess.",
                                  feature_names().size(), learned.ranking.size(),
                                  learned.correlated.size(), learned.irrelevant.size())};
  for (const RankedFeature& ranked : learned.ranking | std::views::take(kFeaturesShown)) {
    table.rows.push_back({table.rows.size() + 1, feature_names()[ranked.feature].name,
                          accuracy_cell(ranked.error), Cell::number(ranked.gain, 3),
                          Cell::number(ranked.gain_ratio, 3)});
  }
  return table;
}

Table levels_table(const LearnedTree& learned, std::string note) {
  Table table{.title = "The best tree for each number of features",
              .columns = {"", "accuracy %", "non-optimal", "nodes", "features"},
              .note = std::move(note)};
  for (Index l = 0; l < count_of(learned.levels); ++l) {
    const FeatureSubset& level = learned.levels[l];
    std::vector<std::string_view> names;
    for (const Index f : level.features) names.emplace_back(feature_names()[f].name);
    table.rows.push_back({fmt::format("{}{}", l + 1, l == learned.chosen_level ? " chosen" : ""),
                          accuracy_cell(level.error), level.misses, level.nodes,
                          fmt::to_string(fmt::join(names, ", "))});
  }
  return table;
}

}  // namespace

Trained train_tree(const TrainingSet& set, const TreeTraining& options, const TrainingRun& run) {
  const std::set<std::string> held = validation_groups_of(set, options);
  PairValues training;
  PairValues validation;
  std::vector<double> optima(set.size());
  for_each_case(
      set, run, run.stage("labelling", 0, kStages),
      [&](std::int64_t c, const Limits& limits) {
        const Block block = set.block(c);
        const Labels labels =
            label_block(block, set.machine(c), {.solve = {.limits = limits, .seed = run.seed}});
        return std::pair(labels.cost.value_or(0),
                         sample_pairs(make_problem(block, set.machine(c)), labels.steps,
                                      options.pairs_per_block, Draw(run.seed, c)));
      },
      [&](std::int64_t c, double optimum, const PairValues& pairs) {
        optima[c] = pairs.empty() ? 0 : optimum;
        const bool validates = held.empty() ? set.block_number(c) % kBlocksPerValidationBlock == 1
                                            : held.contains(set.group(c));
        PairValues& all = validates ? validation : training;
        all.insert(all.end(), pairs.begin(), pairs.end());
      });
  if (training.empty() || validation.empty()) {
    throw InputError(
        fmt::format("the {} set has no ready list with both an optimal and a non-optimal choice: "
                    "give more blocks",
                    training.empty() ? "training" : "validation"));
  }
  BeamOptions beam = options.beam;
  beam.on_progress = run.stage("growing trees", 1, kStages);
  beam.count_misses = [&](auto trees) { return count_misses(set, optima, run, trees); };
  const LearnedTree learned = learn_tree(training, validation, beam);
  const std::string note = fmt::format(
      "Grown on {} pairs, with accuracy on {} others ({}). Each is grown again on both, and "
      "then schedules all the blocks.",
      training.size() / feature_names().size(), validation.size() / feature_names().size(),
      held.empty() ? "every fourth block, as there is only one group"
                   : fmt::to_string(fmt::join(held, ", ")));
  return {std::make_shared<const DecisionTree>(learned.tree),
          {features_table(learned), levels_table(learned, note)}};
}

}  // namespace supersched
