#include "learning/c45.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace supersched {
namespace {

constexpr double kFewestInBranch = 2;
constexpr double kNegligibleGain = 1e-12;
constexpr double kPruningConfidence = 0.25;
constexpr double kPruningDeviations = 0.6745;  // This is the normal quantile of that confidence.

struct ClassCounts {
  double wins = 0;
  double losses = 0;

  void add(const InstanceGroup& group) {
    wins += group.wins;
    losses += group.losses;
  }
  [[nodiscard]] double total() const { return wins + losses; }
};

double x_log_x(double x) { return x > 0 ? x * std::log2(x) : 0; }

/// Gives the entropy of the class, times the number of instances.
double class_bits(const ClassCounts& counts) {
  return x_log_x(counts.total()) - x_log_x(counts.wins) - x_log_x(counts.losses);
}

/// Gives the upper end of a confidence interval for a leaf's errors.
double pessimistic_errors(const ClassCounts& counts) {
  const double n = counts.total();
  const double errors = std::min(counts.wins, counts.losses);
  if (n == 0) return 0;
  if (errors == 0) return n * (1 - std::pow(kPruningConfidence, 1 / n));
  const double z = kPruningDeviations;
  const double seen = std::min(errors + 0.5, n);
  return n * (seen + z * z / 2 + z * std::sqrt(seen * (1 - seen / n) + z * z / 4)) / (n + z * z);
}

std::optional<Index> best_test(std::span<const InstanceGroup> groups, Index test_count) {
  std::array<Gain, kMostTreeFeatures> gains;
  double sum = 0;
  int useful = 0;
  for (Index place = 0; place < test_count; ++place) {
    gains[place] = gain_of(groups, place);
    sum += gains[place].information;
    useful += static_cast<int>(gains[place].information > 0);
  }
  std::optional<Index> best;
  for (Index place = 0; place < test_count; ++place) {
    const Gain& gain = gains[place];
    if (gain.information == 0 || gain.information * useful < sum - kNegligibleGain) continue;
    if (!best || gain.ratio > gains[*best].ratio) best = place;
  }
  return best;
}

struct Grown {
  DecisionTree tree;
  double errors;
};

Grown grow_and_prune(std::span<InstanceGroup> groups, std::span<const FeatureTest> tests,
                     bool parent_wins) {
  ClassCounts counts;
  for (const InstanceGroup& group : groups) counts.add(group);
  // An even leaf says no, which leaves a tie to source order.
  const bool wins = groups.empty() ? parent_wins : counts.wins > counts.losses;
  Grown leaf{{wins}, pessimistic_errors(counts)};
  const std::optional<Index> place = best_test(groups, count_of(tests));
  if (!place) return leaf;

  Grown split{{.test = tests[*place]}, 0};
  for (int outcome = 0; outcome < kOutcomes; ++outcome) {
    const std::span<InstanceGroup> rest = std::ranges::partition(
        groups, [&](const InstanceGroup& group) { return group.outcomes[*place] == outcome; });
    Grown branch = grow_and_prune(groups.first(groups.size() - rest.size()), tests, wins);
    split.errors += branch.errors;
    split.tree.branches.push_back(std::move(branch.tree));
    groups = rest;
  }
  const std::vector<DecisionTree>& branches = split.tree.branches;
  if (std::ranges::count(branches, branches.front()) == kOutcomes)
    return {branches.front(), split.errors};
  return leaf.errors <= split.errors ? leaf : split;
}

}  // namespace

Gain gain_of(std::span<const InstanceGroup> groups, Index place) {
  ClassCounts all;
  std::array<ClassCounts, kOutcomes> branches;
  for (const InstanceGroup& group : groups) {
    all.add(group);
    branches[group.outcomes[place]].add(group);
  }
  const auto large = [](const ClassCounts& branch) { return branch.total() >= kFewestInBranch; };
  if (std::ranges::count_if(branches, large) < 2) return {};
  double gained = class_bits(all);
  double split = x_log_x(all.total());
  for (const ClassCounts& branch : branches) {
    gained -= class_bits(branch);
    split -= x_log_x(branch.total());
  }
  if (gained / all.total() < kNegligibleGain) return {};
  return {gained / all.total(), gained / split};
}

DecisionTree grow_tree(std::span<InstanceGroup> groups, std::span<const FeatureTest> tests) {
  return grow_and_prune(groups, tests, false).tree;
}

double error_rate(const DecisionTree& tree, std::span<const InstanceGroup> groups,
                  std::span<const FeatureTest> tests) {
  ClassCounts all;
  double errors = 0;
  for (const InstanceGroup& group : groups) {
    const bool wins = tree.decide([&](const FeatureTest& test) {
      return group.outcomes[std::ranges::find(tests, test) - tests.begin()];
    });
    all.add(group);
    errors += wins ? group.losses : group.wins;
  }
  return errors / all.total();
}

}  // namespace supersched
