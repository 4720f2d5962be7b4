// What the drawings of a schedule share, on a terminal, in SVG and in DOT.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "models/block.hpp"
#include "models/machine.hpp"
#include "models/problem.hpp"

namespace supersched {

inline constexpr const char* kExitColour = "#ffbe76";

/// Labels each instruction with its index, its op or else its class, and for an exit the
/// share of the weight, as in "7 bcc 30%".
std::vector<std::string> instruction_labels(const Block& block);

/// Gives the heading of a unit's column.
std::string unit_label(const Machine& machine, Index unit);

/// Maps the first cycle of each row to the row's number. The last entry only ends the row before.
using ChartRows = std::map<Cycle, int>;

/// A row is one cycle, or a stretch of at least `shortest_stretch` cycles in which nothing issues
/// or ends in any of the schedules.
ChartRows chart_rows(const Problem& problem, std::span<const Schedule> schedules,
                     Cycle shortest_stretch);

}  // namespace supersched
