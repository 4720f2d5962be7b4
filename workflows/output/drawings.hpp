// A block and its schedules, drawn for Graphviz, in SVG and on a terminal.
#pragma once

#include <span>
#include <string>

#include "models/block.hpp"
#include "models/machine.hpp"
#include "models/result.hpp"

namespace supersched {

/// Writes the block's dependence graph for Graphviz. Implied edges are dashed. Each instruction
/// shows its cycle, unless `cycles` is empty.
std::string to_dot(const Block& block, std::span<const Cycle> cycles = {});

struct TitledSchedule {
  std::string title{};
  Schedule cycles{};  ///< It is a valid schedule of the block.
};

/// Gives the schedule the title "<by>: cost <cost>".
TitledSchedule titled_schedule(std::string_view by, double cost, Schedule cycles);

/// Writes an SVG document with the schedules side by side: a row for each cycle, and a column for
/// each unit that is used.
std::string schedule_chart(const Block& block, const Machine& machine,
                           std::span<const TitledSchedule> schedules);

/// Writes the same rows and columns as text, and then the cost, the bound and the status.
std::string terminal_chart(const Block& block, const Machine& machine, const Result& result);

}  // namespace supersched
