#pragma once

#include <optional>
#include <string>

#include "formats/result_file.hpp"
#include "models/block.hpp"
#include "models/machine.hpp"

namespace supersched {

struct Verification {
  std::string broken_rule{};     ///< It is empty if the result is valid.
  std::optional<double> cost{};  ///< A valid result with a schedule has one.

  [[nodiscard]] bool valid() const { return broken_rule.empty(); }
};

/// Checks a result's schedule, and the cost and bound that it states against that schedule. A
/// proof cannot be checked: neither `optimal` nor, for a block with pins, `infeasible`.
Verification verify_result(const Block& block, const Machine& machine,
                           const std::optional<ResultLine>& line);

}  // namespace supersched
