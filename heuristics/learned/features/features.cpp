#include "heuristics/learned/features/features.hpp"

#include <limits>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "heuristics/learned/features/definitions.hpp"
#include "models/input_error.hpp"

namespace supersched {
namespace {

const Definitions& feature_definitions() {
  static const Definitions all = [] {
    Definitions table;
    define_instruction_features(table);
    define_exit_features(table);
    table.scope = Scope::kReadyList;
    define_ready_list_features(table);
    table.scope = Scope::kBlock;
    define_block_features(table);
    // Programs may read the columns by their places, so new features go last.
    table.scope = Scope::kInstruction;
    define_unit_features(table);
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
  for (Index t = 0; t < count_of(kInstructionTypeNames); ++t) {
    const std::string_view type = kInstructionTypeNames[t];
    add(fmt::format(fmt::runtime(name), type), fmt::format(fmt::runtime(meaning), type),
        [=](const Subject& s) { return formula(s, static_cast<InstructionType>(t)); });
  }
}

std::span<const FeatureName> feature_names() { return feature_definitions().names; }

Index feature_named(std::string_view name) {
  static const auto places = [] {
    std::unordered_map<std::string_view, Index> by_name;
    for (const FeatureName& feature : feature_names())
      by_name.emplace(feature.name, count_of(by_name));
    return by_name;
  }();
  const auto found = places.find(name);
  if (found == places.end()) throw InputError(fmt::format("no feature is called '{}'", name));
  return found->second;
}

bool Subject::helps(Index exit) const {
  const ListState& now = state();
  if (!features.outlook_) features.outlook_.emplace(problem());
  if (std::exchange(features.outlook_number_, features.state_number_) != features.state_number_) {
    features.outlook_->move_to(now);
  }
  return features.outlook_->helps(node, exit);
}

double Features::value(Index feature, Index node) {
  const Definitions& table = feature_definitions();
  const bool of_node = table.names[feature].scope == Scope::kInstruction;
  cache_[feature].resize(of_node ? facts_.problem().size() : 1);
  Cached& cached = cache_[feature][of_node ? node : 0];
  if (cached.until < state_number_) {
    state_was_read_ = false;
    cached.value = table.formulas[feature]({*this, facts_, node});
    cached.until = state_was_read_ ? state_number_ : std::numeric_limits<std::uint64_t>::max();
  }
  return cached.value;
}

double Features::compare(Index feature, Index first, Index second) {
  const double a = value(feature, first);
  if (feature_names()[feature].scope != Scope::kInstruction) return a;
  return compare_values(a, value(feature, second));
}

}  // namespace supersched
