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
  std::vector<RegisterCount> pressure{};

  [[nodiscard]] bool valid() const { return broken_rule.empty(); }
};

/// Checks a result's schedule, and the cost, bound and pressure that it states against that
/// schedule. A proof cannot be checked: neither `optimal` nor, for a block with pins or side
/// constraints, `infeasible`.
Verification verify_result(const Block& block, const Machine& machine,
                           const std::optional<ResultLine>& line);

}  // namespace supersched
