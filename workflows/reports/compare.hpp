// Runs every scheduler on each block, to measure how far each is from optimal.
#pragma once

#include <string>
#include <vector>

#include "formats/result_file.hpp"
#include "heuristics/heuristic.hpp"
#include "workflows/reports/measured_block.hpp"
#include "workflows/reports/saved_solves.hpp"

namespace supersched {

struct OutsideScheduler {
  std::string name{};
  std::vector<ResultFile> results{};  ///< There is one for each machine.
};

struct Comparison {
  std::vector<Machine> machines{};
  std::vector<OutsideScheduler> outsiders{};
  std::vector<Heuristic> heuristics{};
  HeuristicOptions options{};  ///< Its seed is also the exact solver's.
  SavedSolves solved{};        ///< A block that they lack is solved now.
  /// Each machine has the checksums of the settings with which `solve` saves a line for it.
  std::vector<std::vector<std::uint32_t>> solve_settings{};
  /// This scheduler's worst blocks are listed, and the others are compared with it size by size.
  Index focus = 0;
  Index worst_count = 0;
  /// It gets a line for each schedule that is not valid.
  std::function<void(std::string_view)> on_fault{};

  /// Names the outsiders, the heuristics, and last the exact solver. Throws InputError at a repeat.
  [[nodiscard]] std::vector<std::string> scheduler_names() const;
};

/// Each machine's entry has "schedulers", in the order of their names. Each has "seconds" if they
/// are known, "cost" if it has a valid schedule, "pressure" if the block has values too, "cycles"
/// if that is not the best, and "fault" if its schedule is not valid. The comparison must outlive
/// the job and the totals.
Job compare_job(const Comparison& comparison);
std::unique_ptr<MachineTotals> compare_totals(const Comparison& comparison, const Machine& machine);

}  // namespace supersched
