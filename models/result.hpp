#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/machine.hpp"
#include "models/types.hpp"

namespace supersched {

enum class Status : std::uint8_t {
  kOptimal,     ///< A schedule, proved best.
  kFeasible,    ///< A schedule, not proved best.
  kInfeasible,  ///< No schedule keeps the pins, the greatest delays and the registers.
  kUnknown,     ///< Neither a schedule nor a proof that there is none was found.
};

constexpr std::string_view name_of(Status status) {
  switch (status) {
    case Status::kOptimal:
      return "optimal";
    case Status::kFeasible:
      return "feasible";
    case Status::kInfeasible:
      return "infeasible";
    case Status::kUnknown:
      break;
  }
  return "unknown";
}

/// The least cost with so many registers in one file.
struct TradeoffStep {
  int registers = 0;
  double cost = 0;
  double lower_bound = 0;  ///< It equals the cost once that is proved.
};

struct Tradeoff {
  /// One for each number, from the fewest that allow a schedule to where the cost stops falling.
  std::vector<TradeoffStep> steps{};
  bool proved = true;  ///< Every cost is, and so is that no schedule needs fewer registers.
};

/// The answer for one block, as users see it. Its schedule has passed the checker.
struct Result {
  Status status = Status::kUnknown;
  std::optional<double> cost{};
  std::optional<double> lower_bound{};
  double seconds = 0;
  Schedule cycles{};           ///< Empty if there is no schedule.
  std::vector<Index> order{};  ///< An order to emit the instructions: by cycle, and along edges.
  /// For a proof: "bound" if it took no search, "gecode", or the name of a special search.
  std::string proved_by{};
  /// On a machine with options, the index of each instruction's; 0 if its class has none.
  std::vector<Index> options{};
  /// The schedule's peak in each file of the block's values, in order of first mention.
  std::vector<RegisterCount> pressure{};
  std::optional<Tradeoff> tradeoff{};  ///< If it was asked for.
  /// From `certify`, as JSON: a proof of the status, or of the bound if the block is not closed.
  std::string proof{};
  std::string no_proof{};  ///< From `certify`: why there is none.

  [[nodiscard]] bool proved() const {
    return status == Status::kOptimal || status == Status::kInfeasible;
  }
};

}  // namespace supersched
