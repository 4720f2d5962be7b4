// The superblock features that range over an instruction's exits, which are those that it precedes
// or is: section 5.1 and appendix B of the thesis.
//
// Weighted sums are taken over whole-number weights and divided last, so that equal values tie.
#include <algorithm>

#include "heuristics/learned/features/definitions.hpp"

namespace supersched {
namespace {

/// Measures the way to one exit.
using PathMeasure = double (*)(const Subject&, const ExitPath&);

double exit_weight(const Subject& s, const ExitPath& path) {
  return static_cast<double>(s.problem().exits[path.exit].weight);
}
double exit_earliest(const Subject& s, const ExitPath& path) {
  return s.facts.earliest(s.problem().exits[path.exit].node);
}
double once(const Subject& /*s*/, const ExitPath& /*path*/) { return 1; }
double by_latency(const Subject& /*s*/, const ExitPath& path) { return path.latency; }
double by_arcs(const Subject& /*s*/, const ExitPath& path) { return path.arcs; }
double by_resource(const Subject& /*s*/, const ExitPath& path) { return path.resource; }
double by_either(const Subject& /*s*/, const ExitPath& path) {
  return std::max(path.latency, path.resource);
}
double latest_for_exit(const Subject& s, const ExitPath& path) {
  return exit_earliest(s, path) - path.latency;
}
double slack_for_exit(const Subject& s, const ExitPath& path) {
  return latest_for_exit(s, path) - s.facts.earliest(s.node);
}
double delayed_distance(const Subject& s, const ExitPath& path) {
  return path.latency + s.state().now() - s.facts.earliest(s.node);
}
double if_helped(const Subject& s, const ExitPath& path) { return s.helps(path.exit) ? 1 : 0; }
double latency_if_helped(const Subject& s, const ExitPath& path) {
  return if_helped(s, path) * path.latency;
}

/// This is equation 5.2: DHASY's term, with another distance in place of the critical path.
template <PathMeasure kDistance>
double yield_by(const Subject& s, const ExitPath& path) {
  const std::vector<ExitPath>& from_root = s.facts.paths_from_root().exits;
  return kDistance(s, from_root.back()) + 1 - kDistance(s, from_root[path.exit]) +
         kDistance(s, path);
}

/// Combines the values of two exits.
using Fold = double (*)(double, double);

constexpr Fold kSum = [](double a, double b) { return a + b; };
constexpr Fold kMin = [](double a, double b) { return std::min(a, b); };
constexpr Fold kMax = [](double a, double b) { return std::max(a, b); };

Formula over_exits(Fold fold, PathMeasure measure, PathMeasure weight) {
  return [=](const Subject& s) {
    const std::span<const ExitPath> paths = s.facts.paths_from(s.node).exits;
    double result = weight(s, paths.front()) * measure(s, paths.front());
    for (const ExitPath& path : paths.subspan(1))
      result = fold(result, weight(s, path) * measure(s, path));
    return weight == once ? result : result / s.facts.total_weight();
  };
}
Formula unweighted(Fold fold, PathMeasure measure) { return over_exits(fold, measure, once); }
Formula weighted(Fold fold, PathMeasure measure) { return over_exits(fold, measure, exit_weight); }

/// This is the denominator of equations B.1 and B.2.
Formula possible_cost(Fold fold) {
  return [distance = unweighted(fold, by_latency),
          weight = weighted(kSum, once)](const Subject& s) { return distance(s) * weight(s); };
}

Formula cost_ratio(Fold of_weighted_distance, Fold of_possible_cost) {
  return [above = weighted(of_weighted_distance, by_latency),
          below = possible_cost(of_possible_cost)](const Subject& s) {
    const double divisor = below(s);
    return divisor == 0 ? 0 : above(s) / divisor;
  };
}

double exit_rank(const Subject& s) {
  const ExitPath& first = s.facts.paths_from(s.node).exits.front();
  if (s.problem().exits[first.exit].node != s.node || exit_weight(s, first) == 0) return 0;
  return s.facts.earliest(s.node) * s.facts.total_weight() / exit_weight(s, first);
}

void define_weighted_sums(Definitions& table) {
  table.add("max_distance_yield", "dhasy with max_distance in place of the critical path",
            weighted(kSum, yield_by<by_either>));
  table.add("resource_distance_yield", "dhasy with resource_distance in place of the critical path",
            weighted(kSum, yield_by<by_resource>));
  table.add("dhasy", "dependence height and speculative yield", [](const Subject& s) {
    return static_cast<double>(s.facts.dhasy(s.node)) / s.facts.total_weight();
  });
  table.add("weighted_max_distance", "sum of weight x max_distance to each exit",
            weighted(kSum, by_either));
  table.add("weighted_resource_distance", "sum of weight x resource_distance to each exit",
            weighted(kSum, by_resource));
  table.add("weighted_critical_path", "sum of weight x critical path to each exit",
            weighted(kSum, by_latency));
  table.add("weighted_path_length", "sum of weight x path length to each exit",
            weighted(kSum, by_arcs));
  table.add("exit_weight", "sum of the weights of its exits", weighted(kSum, once));
  table.add("cumulative_delay", "sum over its exits of critical path + cycles since earliest_start",
            unweighted(kSum, delayed_distance));
  table.add("cumulative_cost", "cumulative_delay with each exit weighted",
            weighted(kSum, delayed_distance));
  table.add("helped_count", "exits that delaying it would delay", unweighted(kSum, if_helped));
  table.add("helped_weight", "sum of the weights of the helped exits", weighted(kSum, if_helped));
  table.add("helped_cost", "sum of weight x critical path to each helped exit",
            weighted(kSum, latency_if_helped));
}

void define_extremes(Definitions& table) {
  table.add("max_exit_distance", "longest critical path to an exit", unweighted(kMax, by_latency));
  table.add("min_exit_distance", "shortest critical path to an exit", unweighted(kMin, by_latency));
  table.add("max_weighted_distance", "largest weight x critical path to an exit",
            weighted(kMax, by_latency));
  table.add("min_weighted_distance", "smallest weight x critical path to an exit",
            weighted(kMin, by_latency));
  table.add("min_slack", "smallest slack before an exit", unweighted(kMin, slack_for_exit));
  table.add("min_weighted_slack", "smallest weight x slack before an exit",
            weighted(kMin, slack_for_exit));
  table.add("min_latest_start", "last cycle in which it delays no exit",
            unweighted(kMin, latest_for_exit));
  table.add("max_possible_cost", "max_exit_distance x exit_weight", possible_cost(kMax));
  table.add("min_possible_cost", "min_exit_distance x exit_weight", possible_cost(kMin));
  table.add("max_cost_probability", "max_weighted_distance / max_possible_cost",
            cost_ratio(kMax, kMax));
  table.add("min_cost_probability", "min_weighted_distance / min_possible_cost",
            cost_ratio(kMin, kMin));
  table.add("min_to_max_ratio", "min_weighted_distance / max_possible_cost",
            cost_ratio(kMin, kMax));
  table.add("max_to_min_ratio", "max_weighted_distance / min_possible_cost",
            cost_ratio(kMax, kMin));
}

}  // namespace

void define_exit_features(Definitions& table) {
  define_weighted_sums(table);
  define_extremes(table);
  table.add("rank", "for an exit with a weight, earliest_start / weight; otherwise 0", exit_rank);
}

}  // namespace supersched
