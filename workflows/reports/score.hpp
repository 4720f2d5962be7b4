// How far one scheduler is from optimal, over some blocks.
#pragma once

#include <algorithm>
#include <cstdint>

#include "workflows/output/table.hpp"
#include "workflows/reports/measured_block.hpp"

namespace supersched {

struct Score {
  std::int64_t optimal = 0;      ///< On these blocks it meets the lower bound.
  std::int64_t non_optimal = 0;  ///< On these a better schedule is known.
  std::int64_t undecided = 0;    ///< On these it ties with a best that is not proved.
  Range percent_sum{};
  Range worst_percent{};
  Range lost{};     ///< It spends so many cycles above optimal, times frequency.
  double used = 0;  ///< It spends so many in all.

  void add(const MeasuredBlock& block, double cost) {
    const Optimum& optimum = block.optimum;
    ++(cost > optimum.cost ? non_optimal : (optimum.proved() ? optimal : undecided));
    const Range percent = optimum.percent_above(cost);
    percent_sum += percent;
    worst_percent = {std::max(worst_percent.low, percent.low),
                     std::max(worst_percent.high, percent.high)};
    lost += block.facts.frequency * optimum.cycles_above(cost);
    used += block.facts.frequency * cost;
  }

  [[nodiscard]] std::int64_t blocks() const { return optimal + non_optimal + undecided; }

  /// These two are NaN if there is nothing to take a share of.
  [[nodiscard]] double non_optimal_percent() const {
    return 100 * static_cast<double>(non_optimal) / static_cast<double>(blocks());
  }
  /// Gives the cycles lost as a share of the optimal cycles.
  [[nodiscard]] Range lost_percent() const {
    return {100 * lost.low / (used - lost.low), 100 * lost.high / (used - lost.high)};
  }

  [[nodiscard]] Cell non_optimal_cell() const {
    const auto surely = static_cast<double>(non_optimal);
    return cell({surely, surely + static_cast<double>(undecided)}, 0);
  }
  [[nodiscard]] Cell mean_percent_cell() const {
    return cell(1 / static_cast<double>(blocks()) * percent_sum, 2);
  }
  [[nodiscard]] Cell worst_percent_cell() const { return cell(worst_percent, 1); }
  [[nodiscard]] Cell lost_cell() const { return blocks() == 0 ? cell({}, 0) : lost.amount(); }
  [[nodiscard]] Cell lost_percent_cell() const { return cell(lost_percent(), 2); }

 private:
  [[nodiscard]] Cell cell(const Range& range, int decimals) const {
    return blocks() == 0 ? Cell::number({}, 0) : range.cell(decimals);
  }
};

}  // namespace supersched
