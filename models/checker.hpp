// The judge of every schedule. It reads the rules of docs/formats.md afresh from the block and the
// machine, and shares no scheduling code with what it checks: it knows nothing of Problem.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/block.hpp"
#include "models/machine.hpp"

namespace supersched {

/// How the fault ends if an instruction has a choice, and there are no `options`.
inline constexpr std::string_view kNoOptionGiven = "has a choice, but none is given";

struct Verdict {
  std::string broken_rule{};  ///< The first one found; empty if the schedule is valid.
  double cost = 0;
  std::vector<RegisterCount> pressure{};  ///< As in a Result.

  [[nodiscard]] bool valid() const { return broken_rule.empty(); }
};

/// Checks `cycles`, and `order` unless it is empty; an in-order machine needs it. `options` may be
/// empty if no instruction has a choice. None of the three is trusted; block and machine are.
Verdict check(const Block& block, const Machine& machine, std::span<const Cycle> cycles,
              std::span<const Index> order = {}, std::span<const Index> options = {});

}  // namespace supersched
