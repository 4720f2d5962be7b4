#include "supersched/heuristics/catalog.hpp"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "supersched/heuristics/priorities/priorities.hpp"
#include "supersched/models/input_error.hpp"

namespace supersched {

std::span<const Heuristic> builtin_heuristics() {
  static const std::vector<Heuristic> table{
      {"source-order", "the first ready instruction in the block", source_order_chooser},
      {"dhasy", "dependence height and speculative yield: path lengths weighted by exit",
       dhasy_chooser},
  };
  return table;
}

Heuristic find_heuristic(const std::string& name_or_path) {
  const std::span<const Heuristic> table = builtin_heuristics();
  const auto row = std::ranges::find(table, name_or_path, &Heuristic::name);
  if (row != table.end()) return *row;
  std::vector<std::string_view> names;
  for (const Heuristic& heuristic : table) names.emplace_back(heuristic.name);
  throw InputError(fmt::format("no heuristic or file is called '{}'; the built-in ones are {}",
                               name_or_path, fmt::join(names, ", ")));
}

}  // namespace supersched
