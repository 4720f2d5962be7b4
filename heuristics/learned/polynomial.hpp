// The discriminating polynomial of Beaty, Colcord and Sweany: a weighted sum of 24 terms.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "heuristics/heuristic.hpp"

namespace supersched {

inline constexpr Index kTermCount = 24;

struct Polynomial {
  std::array<std::int8_t, kTermCount> weights{};

  friend bool operator==(const Polynomial&, const Polynomial&) = default;
};

struct TermName {
  std::string_view name;     ///< The name is the paper's.
  std::string_view reading;  ///< This says what the term is here.
};

/// The terms are in the paper's order.
std::span<const TermName, kTermCount> term_names();

/// The terms of one problem's instructions, worked out once for any number of polynomials.
class TermValues {
 public:
  explicit TermValues(const Problem& problem);

  /// The greatest sum goes first. It keeps no reference to this or the polynomial.
  [[nodiscard]] Chooser chooser(const Polynomial& polynomial) const;

 private:
  std::vector<std::int32_t> values_;  // Each instruction has a row of the terms that never change.
  /// The same for the terms on fields and restricted edges; it is empty if they are all 0.
  std::vector<std::int32_t> rare_values_;
};

}  // namespace supersched
