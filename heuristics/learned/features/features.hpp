// The features of Russell's thesis (appendices A and B, and table 5.1). Training, the CSV files
// and scheduling all get their values here.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "heuristics/list_state.hpp"

namespace supersched {

/// What a feature's value depends on.
enum class Scope : std::uint8_t { kBlock, kReadyList, kInstruction };

struct FeatureName {
  std::string name;
  Scope scope;
  std::string meaning;
};

/// A feature is known by its place in this list, and in files by its name. Those of an instruction
/// come first.
std::span<const FeatureName> feature_names();

/// Throws InputError if no feature has the name.
Index feature_named(std::string_view name);

/// -1, 0 or 1 as `a` is less than, equal to or greater than `b`.
inline int compare_values(double a, double b) {
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

/// The values of all features in the states of one problem. Each is worked out when asked for.
class Features {
 public:
  /// The problem outlives it.
  explicit Features(const Problem& problem);
  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;
  ~Features();

  /// Turns to a state, which stays unchanged while values are asked for.
  void look_at(const ListState& state);

  /// The node is ready. It matters only to features of an instruction.
  double value(Index feature, Index node);

  /// What the thesis's instance for a pair holds: -1, 0 or 1 as the first instruction's value is
  /// less, equal or greater, and for the other scopes the value itself.
  double compare(Index feature, Index first, Index second);

 private:
  struct Store;
  std::unique_ptr<Store> store_;
};

}  // namespace supersched
