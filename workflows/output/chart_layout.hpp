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

/// An instruction holds a unit from cycle `first` up to `end`.
struct ChartHold {
  Index instruction;
  Index unit;
  Cycle first;
  Cycle end;
};
using ChartHolds = std::vector<ChartHold>;

/// Lists the holds of a valid schedule. If it gives no options, any that fit are drawn.
ChartHolds chart_holds(const Block& block, const Machine& machine, const Problem& problem,
                       const Schedule& cycles, std::vector<Index> options = {});

/// Maps the first cycle of each row to the row's number. The last entry only ends the row before.
using ChartRows = std::map<Cycle, int>;

/// A row is one cycle, or a stretch of at least `shortest_stretch` cycles in which nothing issues
/// or ends in any of the schedules.
ChartRows chart_rows(std::span<const ChartHolds> schedules, Cycle shortest_stretch);

}  // namespace supersched
