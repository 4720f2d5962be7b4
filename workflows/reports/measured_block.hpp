// What compare and study both find out about a block, and how it is saved.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/json.hpp"
#include "formats/json_line.hpp"
#include "models/block.hpp"
#include "models/machine.hpp"
#include "models/result.hpp"
#include "workflows/batch/batch.hpp"
#include "workflows/batch/stamp.hpp"
#include "workflows/output/report.hpp"

namespace supersched {

/// The name of the exact solver among the schedulers.
inline constexpr std::string_view kExactName = "exact";

/// Gives "10 s", "5000 steps" or the like.
std::string describe_limits(const Limits& limits);

/// Gives what a report says of the limits of a result that was saved, and not found in this run.
std::string describe_saved_limits(const std::optional<Effort>& tried);

/// A quantity that depends on an optimum that may not be proved.
struct Range {
  double low = 0;
  double high = 0;

  Range& operator+=(const Range& other) {
    low += other.low;
    high += other.high;
    return *this;
  }
  [[nodiscard]] Cell cell(int decimals) const { return Cell::range(low, high, decimals); }
  [[nodiscard]] Cell amount() const { return Cell::amount(low, high); }
  friend Range operator*(double factor, const Range& range) {
    return {factor * range.low, factor * range.high};
  }
};

/// What is known of a block's optimum on one machine.
struct Optimum {
  double lower_bound = 0;
  double cost = 0;       ///< The best schedule that any scheduler found costs this.
  Schedule cycles{};     ///< That schedule is empty if the pins left none.
  double seconds = 0;    ///< The exact solver took this long.
  bool settled = false;  ///< Whether the exact solver finished.

  [[nodiscard]] bool found() const { return !cycles.empty(); }
  [[nodiscard]] bool proved() const { return found() && cost <= lower_bound; }
  [[nodiscard]] Range cycles_above(double other) const {
    return {other - cost, other - lower_bound};
  }
  [[nodiscard]] Range percent_above(double other) const {
    return {100 * (other / cost - 1), 100 * (other / lower_bound - 1)};
  }

  /// Takes a valid schedule as the best one, if it is better. Throws InputError if it beats the
  /// bound, which only an edited saved result can bring about.
  void offer(double other_cost, const Schedule& other_cycles);
};

Optimum optimum_from(const Result& exact);

struct BlockFacts {
  std::string name{};
  std::string group{};
  double frequency = 1;
  Index size = 0;
};

/// A block's findings on one machine.
struct Measurement {
  Optimum optimum{};
  JsonLine details{};  ///< These are the command's own fields.
  bool settled = true;
  std::string limits{};  ///< The exact solver had these, if not the task's.
};

/// Makes the batch job that measures each block on each machine. Its line holds the block's facts
/// and an entry for each machine, and its payload the block itself, for drawing.
Job measuring_job(std::span<const Machine> machines,
                  std::function<Measurement(const Task&, const Block&, Index machine)> measure);

/// One machine's part of an outcome of that job.
struct MeasuredBlock {
  BlockFacts facts{};
  Optimum optimum{};
  Json details{};
  std::string_view block_json{};
  std::string limits{};  ///< The exact solver had these for this result.
};

/// One machine's part of a report, whose memory does not grow with the number of blocks.
class MachineTotals {
 public:
  virtual ~MachineTotals() = default;

  virtual void add(const MeasuredBlock& block) = 0;
  [[nodiscard]] virtual ReportSection section() const = 0;
};

void for_each_machine(const Outcome& outcome,
                      const std::function<void(Index machine, const MeasuredBlock&)>& visit);

}  // namespace supersched
