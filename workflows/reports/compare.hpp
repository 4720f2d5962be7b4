// Runs every scheduler on each block, to measure how far each is from optimal.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/result_file.hpp"
#include "heuristics/heuristic.hpp"
#include "workflows/reports/measured_block.hpp"

namespace supersched {

/// Results that were made elsewhere: a ResultFile for each machine.
using SavedResults = std::vector<ResultFile>;

SavedResults load_saved_results(const std::string& path, std::span<const Machine> machines);

struct OutsideScheduler {
  std::string name{};
  SavedResults results{};
};

struct Comparison {
  std::vector<Machine> machines{};
  std::vector<OutsideScheduler> outsiders{};
  std::vector<Heuristic> heuristics{};
  HeuristicOptions options{};  ///< Its seed is also the exact solver's.
  /// Of an earlier `solve`, or empty. A block that they lack is solved now.
  SavedResults solved{};

  /// The outsiders, the heuristics, and last the exact solver. Throws InputError at a repeat.
  [[nodiscard]] std::vector<std::string> scheduler_names() const;
};

/// Each machine's entry has "schedulers", in the order of their names. Each has "seconds" if they
/// are known, "cost" if it has a valid schedule, "cycles" if that is not the best, and "fault" if
/// its schedule is not valid. The comparison must outlive the job.
Job compare_job(const Comparison& comparison);

}  // namespace supersched
