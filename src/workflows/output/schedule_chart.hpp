#pragma once

#include <span>
#include <string>

#include "supersched/models/block.hpp"
#include "supersched/models/machine.hpp"

namespace supersched {

struct TitledSchedule {
  std::string title{};
  Schedule cycles{};  ///< A valid schedule of the block.
};

/// An SVG document with the schedules side by side: a row for each cycle, and a column for each
/// unit that is used.
std::string schedule_chart(const Block& block, const Machine& machine,
                           std::span<const TitledSchedule> schedules);

}  // namespace supersched
