// What each kind of region is worth: Figure 4 of Banerjia, Havanki and Conte, with the optimum
// beside the heuristic.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "workflows/output/report.hpp"
#include "workflows/regions/region_tally.hpp"

namespace supersched {

class RegionStudy {
 public:
  explicit RegionStudy(std::vector<RegionKind> kinds) : kinds_(std::move(kinds)) {}

  [[nodiscard]] std::span<const RegionKind> kinds() const { return kinds_; }
  /// One function's tallies, one for each kind.
  void add(const std::string& program, std::span<const RegionTally> tallies);
  [[nodiscard]] Report report(const Machine& machine, const Heuristic& heuristic) const;

 private:
  [[nodiscard]] Table speed_table() const;
  [[nodiscard]] Table growth_table() const;
  [[nodiscard]] Table kinds_table() const;
  [[nodiscard]] std::vector<Figure> plots() const;
  /// Useful instructions a cycle, as the harmonic mean over the programs that ran.
  [[nodiscard]] std::optional<double> mean_speed(std::size_t kind,
                                                 double RegionTally::*cycles) const;
  [[nodiscard]] RegionTally total(std::size_t kind) const;

  std::vector<RegionKind> kinds_;
  std::map<std::string, std::vector<RegionTally>> programs_;
};

}  // namespace supersched
