// compare's figures with each program counted once, however many cycles it runs for.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "workflows/output/report.hpp"
#include "workflows/reports/bootstrap.hpp"
#include "workflows/reports/score.hpp"

namespace supersched {

class ProgramMeans {
 public:
  /// Each group has a score for each of the schedulers.
  ProgramMeans(const std::map<std::string, std::vector<Score>>& groups,
               std::vector<std::string> schedulers, Index focus, std::uint64_t seed);

  /// Groups that never run are not counted.
  [[nodiscard]] std::size_t programs() const { return programs_.size(); }
  [[nodiscard]] Table table() const;
  [[nodiscard]] Figure plot() const;

 private:
  enum Measure : std::uint8_t { kNonOptimal, kLost, kLostBeyondFocus, kMeasures };

  static std::size_t place(Index scheduler, Measure measure) {
    return scheduler * kMeasures + measure;
  }

  std::vector<std::string> schedulers_;
  Index focus_;
  std::uint64_t seed_;
  std::vector<std::string> programs_;
  std::vector<std::vector<double>> samples_;  // It is indexed by place, and then by program.
  std::vector<Estimate> estimates_;           // It is indexed by place.
};

}  // namespace supersched
