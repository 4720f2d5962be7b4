#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "bounds/hall_intervals.hpp"
#include "cp/nogoods/trail.hpp"
#include "models/checked.hpp"

namespace supersched::cp {

/// Cycles in which a resource cannot serve all that would need it.
struct Overload {
  Index resource;
  Window interval;
};

/// A constraint's filtering algorithm. It works on plain windows, so it can be tested on its own.
class Filter {
 public:
  Filter(std::string_view its_name, std::vector<Index> its_nodes)
      : name(its_name), nodes(std::move(its_nodes)) {}
  Filter(const Filter&) = delete;
  Filter& operator=(const Filter&) = delete;
  virtual ~Filter() = default;

  /// Narrows the windows of its nodes, and loses no schedule. If none is left, it returns false or
  /// empties a window. With every window down to one cycle, it must check the constraint.
  virtual bool narrow(std::span<Window> windows, std::uint64_t& ticks) = 0;

  /// Whether a second call of narrow() never finds more.
  [[nodiscard]] virtual bool is_idempotent() const { return false; }

  /// Adds to `reasons` some of the `bounds`, which imply a literal that narrow() deduced from them,
  /// or with no literal its failure. Only a problem whose filters all can is searched with nogoods.
  virtual void explain(std::optional<Literal> /*literal*/, const Bounds& /*bounds*/,
                       std::vector<Literal>& /*reasons*/, std::uint64_t& /*ticks*/) {
    throw InternalError(std::string(name) + " cannot explain itself");
  }

  /// Those that the last explanation rests on, in the order in which they narrow a window.
  [[nodiscard]] virtual std::span<const Overload> overloads() const { return {}; }

  const std::string_view name;
  /// Its first cycles are applied in this order, and then its last cycles in the reverse order.
  const std::vector<Index> nodes;
};

inline std::vector<Index> distinct(std::vector<Index> nodes) {
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  return nodes;
}

inline std::vector<Index> first_nodes(Index count) {
  std::vector<Index> nodes(count);
  std::iota(nodes.begin(), nodes.end(), 0);
  return nodes;
}

}  // namespace supersched::cp
