#include <doctest/doctest.h>

#include "heuristics/learned/features/features.hpp"
#include "learning/c45.hpp"
#include "learning/draw.hpp"
#include "learning/learn_tree.hpp"
#include "learning/tree_text.hpp"

namespace supersched::testing {
namespace {

/// The optimal one of a pair has more slack or, if they are level, a later latest_start.
/// `descendants` repeats `slack`, and `order` is noise.
PairValues planted_pairs(unsigned seed) {
  Draw draw(seed);
  PairValues pairs;
  for (int p = 0; p < 600; ++p) {
    PairValues row(feature_names().size());
    const auto any_order = [&] { return static_cast<float>(draw.below(3)) - 1; };
    const bool level = draw.below(4) == 0;
    row[feature_named("descendants")] = row[feature_named("slack")] = level ? 0 : 1;
    row[feature_named("latest_start")] = level ? 1 : any_order();
    row[feature_named("order")] = any_order();
    pairs.insert(pairs.end(), row.begin(), row.end());
  }
  return pairs;
}

}  // namespace

TEST_CASE("gain and gain ratio are those of Quinlan's weather example") {
  const std::vector<InstanceGroup> outlook{{{0}, 2, 3}, {{1}, 4, 0}, {{2}, 3, 2}};
  CHECK(gain_of(outlook, 0).information == doctest::Approx(0.2467).epsilon(1e-4));
  CHECK(gain_of(outlook, 0).ratio == doctest::Approx(0.1564).epsilon(1e-4));
}

TEST_CASE("a split that only fits noise is pruned, and a real one is kept") {
  const std::vector<FeatureTest> tests(1);
  std::vector<InstanceGroup> noise{{{0}, 6, 0}, {{1}, 9, 0}, {{2}, 1, 1}};
  CHECK(grow_tree(noise, tests) == DecisionTree{true});
  std::vector<InstanceGroup> signal{{{0}, 60, 0}, {{1}, 90, 0}, {{2}, 1, 20}};
  const DecisionTree tree = grow_tree(signal, tests);
  CHECK(tree.node_count() == 4);
  CHECK(error_rate(tree, signal, tests) == doctest::Approx(1.0 / 171));
}

TEST_CASE("the search finds a planted rule, and drops a feature's double") {
  const LearnedTree learned = learn_tree(planted_pairs(1), planted_pairs(2), {});
  CHECK(learned.ranking.front().feature == feature_named("slack"));
  CHECK(std::ranges::count(learned.correlated, feature_named("descendants")) == 1);
  CHECK(learned.levels[learned.chosen_level].error == 0);
  CHECK(tree_as_rules(learned.tree) ==
        "if i.slack > j.slack: i goes first\n"
        "if i.slack == j.slack:\n"
        "  if i.latest_start > j.latest_start: i goes first\n"
        "  if i.latest_start <= j.latest_start: j stays first\n"
        "if i.slack < j.slack: j stays first\n");
}

TEST_CASE("the thesis's basic-block tree reads as its algorithm 4.1") {
  const std::string code = tree_as_cpp(russell_basic_block_tree());
  CHECK(code.substr(code.find("inline")) ==
        R"(inline bool goes_before(const Candidate& i, const Candidate& j) {
  if (i.max_distance > j.max_distance) return true;
  if (i.max_distance == j.max_distance) {
    if (i.descendants > j.descendants) {
      if (i.latency >= j.latency) return true;
      return false;
    }
    if (i.descendants == j.descendants) {
      if (i.successor_latencies > j.successor_latencies) return true;
      return false;
    }
    if (i.latency > j.latency) return true;
    return false;
  }
  return false;
}
)");
  CHECK(russell_superblock_tree().features().size() == 4);
}

TEST_CASE("a test of the ready list is written with its bounds") {
  const DecisionTree tree{.test = {feature_named("unscheduled"), 4, 9},
                          .branches = {{false}, {true}, {false}}};
  CHECK(tree_as_rules(tree) ==
        "if unscheduled > 9: j stays first\n"
        "if unscheduled >= 4 && unscheduled <= 9: i goes first\n"
        "if unscheduled < 4: j stays first\n");
  CHECK(tree_as_cpp(tree).find("if (context.unscheduled > 9) return false;") != std::string::npos);
}

}  // namespace supersched::testing
