#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/result_file.hpp"
#include "models/block.hpp"
#include "models/machine.hpp"

namespace supersched {

/// The fault of a result that must have a proof.
inline constexpr std::string_view kMissingProof = "proof: there is none";

struct Verification {
  std::string broken_rule{};     ///< It is empty if the result is valid.
  std::optional<double> cost{};  ///< A valid result with a schedule has one.
  std::vector<RegisterCount> pressure{};
  /// Whether its proof holds. It is false too for `optimal` or `infeasible` with no proof.
  std::optional<bool> proved{};

  [[nodiscard]] bool valid() const { return broken_rule.empty(); }
};

/// Checks a result's schedule, and the cost, bound and pressure that it states against that
/// schedule. It takes `optimal` on trust, and for a block with pins or side constraints
/// `infeasible`.
Verification verify_result(const Block& block, const Machine& machine,
                           const std::optional<ResultLine>& line);

/// The same, and a result whose proof fails is invalid.
Verification verify_with_proof(const Block& block, const Machine& machine,
                               const std::optional<ResultLine>& line);

}  // namespace supersched
