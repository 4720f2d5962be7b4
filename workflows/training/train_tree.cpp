#include "workflows/training/train_tree.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "learning/draw.hpp"
#include "models/input_error.hpp"
#include "solver/label_block.hpp"
#include "solver/labels/replay.hpp"
#include "workflows/batch/payload.hpp"

namespace supersched {
namespace {

constexpr int kBlocksPerValidationBlock = 4;
constexpr std::size_t kFeaturesShown = 15;

/// Takes the smallest groups first, for variety, while that comes nearer to the wanted share.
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

/// Whether one can keep the other out of a cycle. If not, their order does not matter.
bool compete(const Problem& problem, Index a, Index b) {
  return problem.pipeline ||
         std::ranges::find_first_of(problem.reservations_of(a), problem.reservations_of(b), {},
                                    &Reservation::resource,
                                    &Reservation::resource) != problem.reservations_of(a).end();
}

template <class Visit>
void for_each_rival_pair(const Problem& problem, const Step& step, Visit visit) {
  for (const Index good : step.optimal) {
    for (const Index bad : step.non_optimal) {
      if (compete(problem, good, bad)) visit(good, bad);
    }
  }
}

/// Each pair is as likely as any other to be in the sample (Knuth's algorithm S).
PairValues sample_pairs(const Problem& problem, std::span<const Step> steps, std::size_t wanted,
                        Draw draw) {
  std::size_t left = 0;
  for (const Step& step : steps) for_each_rival_pair(problem, step, [&](Index, Index) { ++left; });
  PairValues pairs;
  if (left == 0) return pairs;
  replay_with_features(problem, steps, [&](Index number, Features& features) {
    for_each_rival_pair(problem, steps[number], [&](Index good, Index bad) {
      if (draw.below(left--) >= wanted) return;
      --wanted;
      for (Index f = 0; f < count_of(feature_names()); ++f) {
        pairs.push_back(static_cast<float>(features.compare(f, good, bad)));
      }
    });
  });
  return pairs;
}

/// `optima` holds a cost for each case in which a choice matters, and 0 for the others.
std::vector<int> count_misses(const TrainingSet& set, std::span<const double> optima,
                              std::span<const DecisionTree> trees, const TrainingRun& run) {
  std::vector<std::shared_ptr<const DecisionTree>> shared;
  for (const DecisionTree& tree : trees)
    shared.push_back(std::make_shared<const DecisionTree>(tree));
  std::vector<int> misses(trees.size());
  set.for_each_case(
      run,
      [&](std::int64_t c, const Limits& /*limits*/) {
        std::string missed;
        if (optima[c] == 0) return missed;
        const Problem problem = make_problem(set.block(c), set.machine(c));
        const auto features = std::make_shared<Features>(problem);
        for (const auto& tree : shared) {
          const std::optional<Schedule> schedule =
              run_chooser(problem, tree_chooser(tree, features));
          missed += static_cast<char>(!schedule ||
                                      problem.in_cycles(problem.cost(*schedule)) > optima[c]);
        }
        return missed;
      },
      [&](std::int64_t /*c*/, std::string_view missed) {
        for (std::size_t t = 0; t < missed.size(); ++t) misses[t] += missed[t];
      },
      [&](double share) { run.on_progress((2 + share) / 3, "scheduling"); });
  return misses;
}

std::string names_of_features(std::span<const Index> features) {
  std::vector<std::string_view> names;
  for (const Index f : features) names.emplace_back(feature_names()[f].name);
  return fmt::to_string(fmt::join(names, ", "));
}

Cell accuracy_cell(double error) { return Cell::number(100 * (1 - error), 2); }

}  // namespace

TrainedTree train_tree(const TrainingSet& set, const TreeTraining& options,
                       const TrainingRun& run) {
  const std::set<std::string> held = validation_groups_of(set, options);
  PairValues training;
  PairValues validation;
  std::vector<double> optima(set.size());
  set.for_each_case(
      run,
      [&](std::int64_t c, const Limits& limits) {
        const Block block = set.block(c);
        const Labels labels =
            label_block(block, set.machine(c), {.solve = {.limits = limits, .seed = run.seed}});
        std::string bytes;
        pack(bytes, labels.cost.value_or(0),
             sample_pairs(make_problem(block, set.machine(c)), labels.steps,
                          options.pairs_per_block, Draw(run.seed, c)));
        return bytes;
      },
      [&](std::int64_t c, std::string_view bytes) {
        PairValues pairs;
        unpack(bytes, optima[c], pairs);
        if (pairs.empty()) optima[c] = 0;
        const bool validates = held.empty() ? set.block_number(c) % kBlocksPerValidationBlock == 1
                                            : held.contains(set.group(c));
        PairValues& all = validates ? validation : training;
        all.insert(all.end(), pairs.begin(), pairs.end());
      },
      [&](double share) { run.on_progress(share / 3, "labelling"); });
  if (training.empty() || validation.empty()) {
    throw InputError(
        fmt::format("the {} set has no ready list with both an optimal and a non-optimal choice: "
                    "give more blocks",
                    training.empty() ? "training" : "validation"));
  }
  BeamOptions beam = options.beam;
  beam.on_progress = [&](double share) { run.on_progress((1 + share) / 3, "growing trees"); };
  beam.count_misses = [&](std::span<const DecisionTree> trees) {
    return count_misses(set, optima, trees, run);
  };
  return {learn_tree(training, validation, beam),
          held.empty() ? "every fourth block, as there is only one group"
                       : fmt::to_string(fmt::join(held, ", ")),
          training.size() / feature_names().size(), validation.size() / feature_names().size()};
}

std::vector<Table> TrainedTree::tables() const {
  Table features{.title = "The best features",
                 .columns = {"rank", "feature", "accuracy %", "gain", "gain ratio"},
                 .note = fmt::format("Of {} features, {} are kept, {} repeat another and {} are no "
                                     "better than a guess.",
                                     feature_names().size(), learned.ranking.size(),
                                     learned.correlated.size(), learned.irrelevant.size())};
  for (std::size_t r = 0; r < std::min(learned.ranking.size(), kFeaturesShown); ++r) {
    const RankedFeature& ranked = learned.ranking[r];
    features.rows.push_back({r + 1, feature_names()[ranked.feature].name,
                             accuracy_cell(ranked.error), Cell::number(ranked.gain, 3),
                             Cell::number(ranked.gain_ratio, 3)});
  }
  Table levels{
      .title = "The best tree for each number of features",
      .columns = {"", "accuracy %", "non-optimal", "nodes", "features"},
      .note = fmt::format(
          "Grown on {} pairs, with accuracy on {} others ({}). Each is grown again on both, and "
          "then schedules all the blocks.",
          training_pairs, validation_pairs, validation)};
  for (Index l = 0; l < count_of(learned.levels); ++l) {
    const BeamLevel& level = learned.levels[l];
    levels.rows.push_back({fmt::format("{}{}", l + 1, l == learned.chosen_level ? " chosen" : ""),
                           accuracy_cell(level.error), level.misses, level.nodes,
                           names_of_features(level.features)});
  }
  return {features, levels};
}

}  // namespace supersched
