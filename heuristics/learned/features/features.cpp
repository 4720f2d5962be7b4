#include "heuristics/learned/features/features.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "heuristics/learned/features/definitions.hpp"
#include "models/input_error.hpp"

namespace supersched {
namespace {

const Definitions& feature_definitions() {
  static const Definitions all = [] {
    Definitions table;
    table.scope = Scope::kInstruction;
    define_instruction_features(table);
    define_exit_features(table);
    table.scope = Scope::kReadyList;
    define_ready_list_features(table);
    table.scope = Scope::kBlock;
    define_block_features(table);
    return table;
  }();
  return all;
}

}  // namespace

void Definitions::add(std::string name, std::string meaning, Formula formula) {
  names.push_back({std::move(name), scope, std::move(meaning)});
  formulas.push_back(std::move(formula));
}

void Definitions::add_by_type(std::string_view name, std::string_view meaning,
                              double (*formula)(const Subject&, InstructionType)) {
  using enum InstructionType;
  for (const auto& row : {std::pair(kInteger, "integer"), std::pair(kFloat, "float"),
                          std::pair(kMemory, "memory"), std::pair(kBranch, "branch")}) {
    add(fmt::format(fmt::runtime(name), row.second), fmt::format(fmt::runtime(meaning), row.second),
        [formula, type = row.first](const Subject& s) { return formula(s, type); });
  }
}

std::span<const FeatureName> feature_names() { return feature_definitions().names; }

Index feature_named(std::string_view name) {
  const std::span<const FeatureName> names = feature_names();
  const auto found = std::ranges::find(names, name, &FeatureName::name);
  if (found == names.end()) throw InputError(fmt::format("no feature is called '{}'", name));
  return static_cast<Index>(found - names.begin());
}

bool Subject::helps(Index exit) const {
  view.was_read = true;
  if (!view.outlook) view.outlook.emplace(problem());
  if (std::exchange(view.outlook_number, view.number) != view.number)
    view.outlook->move_to(state());
  return view.outlook->helps(node, exit);
}

struct Features::Store {
  struct Known {
    std::uint64_t until = 0;  // The number of the last state that it is right for.
    double value = 0;
  };

  explicit Store(const Problem& problem) : facts(problem) {}

  const Definitions& table = feature_definitions();
  GraphFacts facts;
  StateInView view{};
  /// For each feature in use, a value for each node, or one for all.
  std::vector<std::vector<Known>> known{table.names.size()};
};

Features::Features(const Problem& problem) : store_(std::make_unique<Store>(problem)) {}
Features::~Features() = default;

void Features::look_at(const ListState& state) {
  store_->view.state = &state;
  ++store_->view.number;
}

double Features::value(Index feature, Index node) {
  Store& store = *store_;
  const bool of_node = store.table.names[feature].scope == Scope::kInstruction;
  std::vector<Store::Known>& column = store.known[feature];
  column.resize(of_node ? store.facts.problem().size() : 1);
  Store::Known& known = column[of_node ? node : 0];
  if (known.until < store.view.number) {
    store.view.was_read = false;
    known.value = store.table.formulas[feature]({store.facts, store.view, node});
    known.until =
        store.view.was_read ? store.view.number : std::numeric_limits<std::uint64_t>::max();
  }
  return known.value;
}

double Features::compare(Index feature, Index first, Index second) {
  const double a = value(feature, first);
  if (store_->table.names[feature].scope != Scope::kInstruction) return a;
  return compare_values(a, value(feature, second));
}

}  // namespace supersched
