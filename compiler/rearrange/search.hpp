// Finds a region's fastest code, with its registers renamed, its offsets changed, and a loop's
// trips overlapped.
//
// The exact solver schedules one trip as if there were registers enough. That bounds straight code,
// and gives an order to imitate. Annealing does the rest.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/assembly/freedom.hpp"
#include "compiler/assembly/plan.hpp"
#include "compiler/rearrange/obstacle.hpp"
#include "models/budget.hpp"

namespace supersched::assembly {

struct Candidate {
  Plan plan;
  double cost = 0;
  Index growth = 0;  ///< It adds so many instructions.
};

struct Rearranged {
  double before = 0;
  double lower_bound = 0;
  /// Each is faster and longer than the one before. The first adds no instruction.
  std::vector<Candidate> candidates{};
  std::optional<Obstacle> obstacle{};  ///< It is that of the last candidate.
  std::string busiest_unit{};
  bool has_settled = true;  ///< More work would not be used.
};

/// `block` is the code's as written, with the weights of its exits.
Rearranged rearrange(const RegionCode& code, const Block& block, const Freedom& freedom,
                     const Limits& limits);

/// The one candidate is a random one of the plans that the search takes to be right.
Rearranged rearrange_at_random(const RegionCode& code, const Block& block, const Freedom& freedom,
                               std::uint64_t seed);

}  // namespace supersched::assembly
