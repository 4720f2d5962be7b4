#include "learning/pair_set.hpp"

#include <algorithm>

#include "solver/labels/replay.hpp"

namespace supersched {
namespace {

/// Gives the outcome with the two instructions in the other order.
int reversed_outcome(Index feature, int outcome) {
  return feature_names()[feature].scope == Scope::kInstruction ? kOutcomes - 1 - outcome : outcome;
}

/// The order of two instructions matters only if one can keep the other out of a cycle.
bool compete(const Problem& problem, Index a, Index b) {
  return problem.pipeline ||
         std::ranges::find_first_of(problem.reservations_of(a), problem.reservations_of(b), {},
                                    &Reservation::resource,
                                    &Reservation::resource) != problem.reservations_of(a).end();
}

template <class Visit>
void for_each_competing_pair(const Problem& problem, const Step& step, Visit visit) {
  for (const Index good : step.optimal) {
    for (const Index bad : step.non_optimal) {
      if (compete(problem, good, bad)) visit(good, bad);
    }
  }
}

}  // namespace

// This is Knuth's algorithm S.
PairValues sample_pairs(const Problem& problem, std::span<const Step> steps, std::size_t wanted,
                        Draw draw) {
  std::size_t left = 0;
  for (const Step& step : steps)
    for_each_competing_pair(problem, step, [&](Index, Index) { ++left; });
  PairValues pairs;
  if (left == 0) return pairs;
  replay_with_features(problem, steps, [&](Index number, Features& features) {
    for_each_competing_pair(problem, steps[number], [&](Index good, Index bad) {
      if (draw.below(left--) >= wanted) return;
      --wanted;
      for (Index f = 0; f < count_of(feature_names()); ++f) {
        pairs.push_back(static_cast<float>(features.compare(f, good, bad)));
      }
    });
  });
  return pairs;
}

std::vector<FeatureTest> tests_for(const PairValues& pairs) {
  const std::span<const FeatureName> names = feature_names();
  std::vector<FeatureTest> tests;
  std::vector<float> column(pairs.size() / names.size());
  const auto quantile = [&](std::size_t thirds) {
    const auto place = column.begin() + static_cast<std::ptrdiff_t>(column.size() * thirds / 3);
    std::ranges::nth_element(column, place);
    return *place;
  };
  for (Index f = 0; f < count_of(names); ++f) {
    tests.push_back({f});
    if (names[f].scope == Scope::kInstruction || column.empty()) continue;
    for (std::size_t p = 0; p < column.size(); ++p) column[p] = pairs[p * names.size() + f];
    tests.back() = {f, quantile(1), quantile(2)};
  }
  return tests;
}

PairSet::PairSet(const PairValues& pairs, std::span<const FeatureTest> tests)
    : outcomes_(tests.size(), std::vector<std::uint8_t>(pairs.size() / tests.size())) {
  for (std::size_t p = 0; p < size(); ++p) {
    for (std::size_t f = 0; f < tests.size(); ++f) {
      outcomes_[f][p] = static_cast<std::uint8_t>(tests[f].outcome(pairs[p * tests.size() + f]));
    }
  }
}

bool PairSet::correlated(Index a, Index b) const {
  return outcomes_[a] == outcomes_[b] ||
         std::ranges::equal(outcomes_[a], outcomes_[b],
                            [](int x, int y) { return x + y == kOutcomes - 1; });
}

PairSet::Keys PairSet::keys(std::span<const Index> features) const {
  Keys keys(size());
  for (const Index f : features) {
    for (std::size_t p = 0; p < keys.size(); ++p) {
      keys[p] = static_cast<std::uint16_t>(keys[p] * kOutcomes + outcomes_[f][p]);
    }
  }
  return keys;
}

std::vector<InstanceGroup> PairSet::tally(std::span<const Index> features, const Keys& keys) const {
  std::size_t key_count = 1;
  for (std::size_t k = 0; k < features.size(); ++k) key_count *= kOutcomes;
  std::vector<std::uint32_t> counts(key_count);
  const std::vector<std::uint8_t>& last = outcomes_[features.back()];
  for (std::size_t p = 0; p < keys.size(); ++p) ++counts[keys[p] * kOutcomes + last[p]];

  std::vector<InstanceGroup> groups;
  for (std::size_t key = 0; key < key_count; ++key) {
    if (counts[key] == 0) continue;
    InstanceGroup group{.wins = static_cast<double>(counts[key])};
    InstanceGroup reversed{.losses = group.wins};
    for (std::size_t k = features.size(), rest = key; k-- > 0; rest /= kOutcomes) {
      group.outcomes[k] = static_cast<std::uint8_t>(rest % kOutcomes);
      reversed.outcomes[k] =
          static_cast<std::uint8_t>(reversed_outcome(features[k], group.outcomes[k]));
    }
    groups.insert(groups.end(), {group, reversed});
  }
  return groups;
}

}  // namespace supersched
