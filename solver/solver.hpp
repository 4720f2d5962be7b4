// The exact solver's front door. Nothing here exposes Gecode.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bounds/bounded_problem.hpp"
#include "models/budget.hpp"
#include "models/result.hpp"

namespace supersched {

struct SolveOptions {
  using Log = std::function<void(std::string_view)>;

  Limits limits{};
  /// Strategies that run side by side on the one block. Under a work limit one is used.
  int threads = 1;
  std::uint64_t seed = 1;
  /// Caps the tables of seen states, all threads together. A full table costs only speed.
  std::size_t memory_bytes = std::size_t{256} << 20;
  /// Techniques to switch off, by name, to measure what each is worth.
  std::vector<std::string> without{};
  /// If set, gets a line for each better bound and schedule, from the solver's threads.
  Log log{};
  /// After the bounds and the first schedules, only the Gecode model searches.
  bool gecode_only = false;
};

/// What SolveOptions::without may name.
std::span<const std::string_view> technique_names();

/// The options must outlive the result. Throws InputError if they switch off an unknown technique.
Settings settings_of(const SolveOptions& options);

/// What is known of a problem's optimum.
struct Solution {
  Schedule schedule{};           ///< The best found, with a cycle for every node; empty if none.
  Cost cost = kInfiniteCost;     ///< That schedule's.
  Cost lower_bound = 0;          ///< Proved. kInfiniteCost when there is no schedule.
  std::string_view proved_by{};  ///< Once it is proved: what closed the gap. See Result.

  [[nodiscard]] bool proved() const { return lower_bound >= cost; }
  [[nodiscard]] Status status() const {
    if (schedule.empty()) return proved() ? Status::kInfeasible : Status::kUnknown;
    return proved() ? Status::kOptimal : Status::kFeasible;
  }
};

/// Improves on `known`, which is trusted, until it is proved or the limits, counted from
/// `since`, run out. A problem without pins or side constraints always gets a schedule.
Solution solve(const Problem& problem, const SolveOptions& options, Solution known = {},
               Stopwatch since = {});

/// The same on a problem that has only just been bounded, which saves a copy.
Solution solve_in_place(BoundedProblem& bounded, const SolveOptions& options, Solution known = {},
                        Stopwatch since = {});

}  // namespace supersched
