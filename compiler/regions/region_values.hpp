// The values that hold registers while a region runs.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "compiler/regions/region.hpp"

namespace supersched {

/// It serves all regions of one function, and keeps references to its arguments.
class ValueFinder {
 public:
  ValueFinder(const Function& function, std::span<const RegisterSet> live_in)
      : function_(function), live_in_(live_in) {}

  /// They include those that only pass through, but not what a call clobbers. The region's edges
  /// and exits already put each use after its def, so the values forbid no order.
  std::vector<Value> of(const Region& region);

 private:
  void define(Register reg, Register original, std::optional<Index> def);
  void use(Register reg, Index user);
  void pass(const Region& region, Index operation);
  void rewind(std::size_t mark);

  const Function& function_;
  std::span<const RegisterSet> live_in_;
  std::vector<Value> values_;
  /// The value that each register holds on the present path. Those that renaming made are numbered
  /// after the function's.
  std::vector<Index> held_;
  std::vector<std::pair<Register, Index>> replaced_;  // For going back up a tree.
};

}  // namespace supersched
