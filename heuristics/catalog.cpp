#include "heuristics/catalog.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <vector>

#include "heuristics/annealing.hpp"
#include "heuristics/learned/learned_heuristics.hpp"
#include "heuristics/placer.hpp"
#include "heuristics/priorities/priorities.hpp"
#include "heuristics/priorities/treegion.hpp"
#include "heuristics/sweany_beaty.hpp"

namespace supersched {
namespace {

std::vector<Heuristic> make_catalog() {
  std::vector<Heuristic> table{
      {"source-order", "the first ready instruction in the block", source_order_chooser},
      {"earliest-start", "the instruction that could have started soonest", earliest_start_chooser},
      {"critical-path", "the longest latency path to the last exit", critical_path_chooser},
      {"shieh-papachristou", "critical path, then occupancy, children, parents and depth",
       shieh_papachristou_chooser},
      {"dhasy", "dependence height and speculative yield: path lengths weighted by exit",
       dhasy_chooser},
      {.name = "g-star",
       .summary = "retires first the exits that take fewest cycles for their weight",
       .chooser = g_star_chooser,
       .supports = kRulesThatGStarIgnores},
      {.name = "russell-g-star",
       .summary = "G* as in Russell's thesis: ranks each exit's own subgraph, and repeats",
       .chooser = russell_g_star_chooser,
       .supports = kRulesThatGStarIgnores},
      {"speculative-hedge", "the instruction whose delay would hold up the heaviest exits",
       speculative_hedge_chooser},
      {"russell-hedge", "speculative hedge as in Russell's thesis: only latencies hold up an exit",
       russell_hedge_chooser},
      {"successive-retirement", "each exit in turn, as soon as possible",
       successive_retirement_chooser},
      {"balance", "meets the needs of compatible exits, chosen by pairwise bounds",
       balance_chooser},
      {"treegion", "the number of paths through an instruction, as in treegion scheduling",
       treegion_chooser},
      {"pressure", "DHASY within the registers, or with no limit within the source order's peak",
       pressure_chooser},
  };
  std::ranges::move(learned_heuristics(), std::back_inserter(table));
  table.push_back(
      {.name = "annealing",
       .summary = "simulated annealing over instruction orders; takes a seed and a limit",
       .search = anneal,
       .supports = kPlacing.supports});
  table.push_back({.name = "sweany-beaty",
                   .summary = "annealing as in its paper: over any orders, from a random one",
                   .search = anneal_from_random_order,
                   .supports = kPlacing.supports,
                   .compared_by_default = false});
  return table;
}

}  // namespace

std::span<const Heuristic> builtin_heuristics() {
  static const std::vector<Heuristic> table = make_catalog();
  return table;
}

std::vector<std::string> builtin_heuristic_names() {
  std::vector<std::string> names;
  for (const Heuristic& heuristic : builtin_heuristics()) names.push_back(heuristic.name);
  return names;
}

std::vector<std::string> names_compared_by_default() {
  std::vector<std::string> names = builtin_heuristic_names();
  std::erase_if(names, [](const auto& it) { return !builtin_heuristic(it).compared_by_default; });
  return names;
}

const Heuristic& builtin_heuristic(std::string_view name) {
  const std::span<const Heuristic> table = builtin_heuristics();
  const auto row = std::ranges::find(table, name, &Heuristic::name);
  if (row == table.end()) throw std::out_of_range("no built-in heuristic has that name");
  return *row;
}

}  // namespace supersched
