// The features of Russell's thesis (appendices A and B, and table 5.1). Training, the CSV files
// and scheduling all get their values here.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "heuristics/learned/features/graph_facts.hpp"
#include "heuristics/priorities/exit_outlook.hpp"

namespace supersched {

/// What a feature's value depends on.
enum class Scope : std::uint8_t { kBlock, kReadyList, kInstruction };

struct FeatureName {
  std::string name;
  Scope scope;
  std::string meaning;
};

/// A feature is known by its place in this list, and in files by its name. Those of the ready
/// list and of the block stand together.
std::span<const FeatureName> feature_names();

/// Throws InputError if no feature has the name.
Index feature_named(std::string_view name);

/// Gives -1, 0 or 1 as `a` is less than, equal to or greater than `b`.
inline int compare_values(double a, double b) {
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

/// The values of all features in the states of one problem. Each is worked out when asked for.
class Features {
 public:
  /// The problem outlives it.
  explicit Features(const Problem& problem) : facts_(problem), cache_(feature_names().size()) {}

  /// Turns to a state, which stays unchanged while values are asked for.
  void look_at(const ListState& state) {
    state_ = &state;
    ++state_number_;
  }

  /// The node is ready. It matters only to features of an instruction.
  double value(Index feature, Index node);

  /// Gives the thesis's value for a pair: -1, 0 or 1 as the first instruction's value is
  /// less, equal or greater, and for the other scopes the value itself.
  double compare(Index feature, Index first, Index second);

 private:
  friend struct Subject;
  struct Cached {
    std::uint64_t until = 0;  // It is right up to the state with this number.
    double value = 0;
  };

  GraphFacts facts_;
  const ListState* state_ = nullptr;
  std::uint64_t state_number_ = 0;
  bool state_was_read_ = false;  // If a formula does not read the state, its value never changes.
  std::optional<ExitOutlook> outlook_;
  std::uint64_t outlook_number_ = 0;
  std::vector<std::vector<Cached>> cache_;  // A feature has a value for each node, or one for all.
};

}  // namespace supersched
