#include "supersched/heuristics/learning/features/features.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "supersched/heuristics/learning/features/definitions.hpp"
#include "supersched/heuristics/priorities/exit_outlook.hpp"
#include "supersched/models/input_error.hpp"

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

struct Features::Store {
  /// A value that all instructions share, and the state that it is for.
  struct Shared {
    std::uint64_t state = 0;
    double value = 0;
  };

  explicit Store(const Problem& problem) : facts(problem) {}

  bool helps_exit(Index node, Index exit) {
    if (!helped) helped.emplace(facts.problem());
    if (std::exchange(helped_state, state_number) != state_number) helped->move_to(*state);
    return helped->helps(node, exit);
  }

  const Definitions& table = feature_definitions();
  BlockFacts facts;
  const ListState* state = nullptr;
  std::uint64_t state_number = 0;
  std::vector<Shared> shared;
  std::optional<ExitOutlook> helped;
  std::uint64_t helped_state = 0;
  std::function<bool(Index, Index)> helps = [this](Index i, Index k) { return helps_exit(i, k); };
};

Features::Features(const Problem& problem) : store_(std::make_unique<Store>(problem)) {}
Features::~Features() = default;

void Features::look_at(const ListState& state) {
  store_->state = &state;
  ++store_->state_number;
}

double Features::value(Index feature, Index node) {
  Store& store = *store_;
  const Formula& formula = store.table.formulas[feature];
  const Subject subject{store.facts, *store.state, node, store.helps};
  const Scope scope = store.table.names[feature].scope;
  if (scope == Scope::kInstruction) return formula(subject);
  store.shared.resize(store.table.names.size());
  Store::Shared& known = store.shared[feature];
  if (known.state == 0 || (scope == Scope::kReadyList && known.state != store.state_number)) {
    known = {store.state_number, formula(subject)};
  }
  return known.value;
}

double Features::compare(Index feature, Index first, Index second) {
  const double a = value(feature, first);
  if (store_->table.names[feature].scope != Scope::kInstruction) return a;
  return compare_values(a, value(feature, second));
}

}  // namespace supersched
