// How far a mean over programs might move if other programs had been chosen.
//
// Programs are resampled, and not blocks: the blocks of one program share a style and a few hot
// loops, so they are far from independent. Plain percentiles of the resampled means are too narrow
// for as few programs as a suite has, so the tails are cut where Student's t would cut them, which
// makes this the expanded percentile bootstrap. Unlike t's own interval it never leaves the range
// of the data, so it gives no negative loss.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "workflows/output/table.hpp"

namespace supersched {

/// With fewer programs, even their whole range misses the true mean too often.
inline constexpr std::size_t kFewestProgramsForInterval = 5;

struct Estimate {
  std::optional<double> mean{};                         ///< There is none if a sample is NaN.
  std::optional<std::pair<double, double>> interval{};  ///< Its confidence is 95%.

  [[nodiscard]] Cell interval_cell(int decimals) const {
    return interval ? Cell::interval(interval->first, interval->second, decimals)
                    : Cell::number({}, 0);
  }
};

/// Estimates the mean of each series of samples, all of which have one for each program. Every
/// series meets the same resamples, which depend only on the seed and the number of programs.
std::vector<Estimate> estimate_means(const std::vector<std::vector<double>>& samples,
                                     std::uint64_t seed);

/// Gives a sentence for a table's note, on how the intervals were found or why there are none.
std::string describe_intervals(std::size_t programs, std::uint64_t seed);

}  // namespace supersched
