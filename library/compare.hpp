// Heuristics against the optimum, in this process. docs/reports.md explains the tables.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "library/environment.hpp"

namespace supersched {

struct Scheduler {
  std::string name{};  ///< The report calls it this.
  Policy policy{};  ///< If there is none, it is `heuristic`, or else the heuristic called `name`.
  std::string heuristic{};  ///< A built-in name, or a file from `train` or `tune`.
};

struct CompareSettings {
  std::uint64_t seed = 1;
  Index worst = 10;  ///< So many of the first scheduler's worst blocks are listed and drawn.
  Limits annealing{.seconds = 0.1};
};

/// One scheduler's totals. Where an optimum is not proved, they count from the best schedule found.
struct SchedulerScore {
  std::string name{};
  std::int64_t optimal = 0;
  std::int64_t non_optimal = 0;
  std::int64_t undecided = 0;  ///< On these blocks it ties with a best that is not proved.
  std::int64_t missing = 0;    ///< On these it found no schedule.
  std::optional<double> mean_percent{};
  std::optional<double> max_percent{};
  std::optional<double> cycles_lost{};  ///< They are weighted by frequency.
  std::optional<double> seconds{};
};

struct CompareReport {
  std::vector<SchedulerScore> scores{};  ///< The exact solver's comes last.
  // These are what the command prints, and the page that it writes.
  std::string text{};
  std::string json{};
  std::string csv{};
  std::string html{};
};

/// Takes blocks one at a time, in memory that does not grow with their number.
class Comparer {
 public:
  /// With no schedulers it takes all built-in heuristics but `sweany-beaty`. `limits` are the
  /// solver's for each block.
  Comparer(const Machine& machine, std::span<const Scheduler> schedulers, const Limits& limits = {},
           const CompareSettings& settings = {});
  ~Comparer();

  /// If it throws, the block is left out.
  void add(const Block& block);
  [[nodiscard]] CompareReport report() const;

 private:
  struct Run;
  std::unique_ptr<Run> run_;
};

/// The same for blocks in memory. Once it is cancelled, it begins no further block.
CompareReport compare(std::span<const Block> blocks, const Machine& machine,
                      const std::vector<Scheduler>& schedulers = {}, const Limits& limits = {},
                      const CompareSettings& settings = {});

}  // namespace supersched
