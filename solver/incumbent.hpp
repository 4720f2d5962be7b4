#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string_view>

#include "solver/solver.hpp"

namespace supersched {

/// The best schedule and bound so far, shared by all strategies and threads.
class Incumbent {
 public:
  /// The work is done once a schedule costs `target` or less, or the bound passes it. Without a
  /// target, it is done when the two meet.
  Incumbent(const Problem& problem, Solution known, SolveOptions::Log log = {},
            std::optional<Cost> target = {});

  /// Keeps the schedule, which must be valid, if it is better. `source` names a technique, for the
  /// log, for `proved_by` and for an error.
  bool offer(Schedule schedule, std::string_view source);
  /// Notes that no schedule costs less. A bound above a schedule is evidence of an unsound proof,
  /// so in every build it throws InternalError, whichever of the two comes second.
  void prove(Cost bound, std::string_view source);
  /// Notes that no schedule issues the exit sooner.
  void raise_exit(Index k, Cycle cycle, std::string_view source);

  /// Only schedules that cost less than this are wanted.
  [[nodiscard]] Cost cost_limit() const;
  [[nodiscard]] Cost best_cost() const;
  [[nodiscard]] Cost lower_bound() const;
  /// The first cycle of each exit, as far as raise_exit() has said.
  [[nodiscard]] std::vector<Cycle> exit_bounds() const;
  [[nodiscard]] Solution solution() const;
  /// These take no lock, and are for when no other thread is at work.
  [[nodiscard]] const Solution& unshared() const { return best_; }
  [[nodiscard]] Solution take() && { return std::move(best_); }
  [[nodiscard]] const Problem& problem() const { return *problem_; }
  [[nodiscard]] bool has_target() const { return target_.has_value(); }
  [[nodiscard]] bool done() const { return done_; }
  [[nodiscard]] const std::atomic<bool>& done_flag() const { return done_; }

  [[nodiscard]] bool logs() const { return static_cast<bool>(log_); }
  void log(std::string_view line) const;

 private:
  void update(std::string_view source);

  const Problem* problem_;
  SolveOptions::Log log_;
  std::optional<Cost> target_;
  mutable std::mutex mutex_;
  Solution best_;
  std::vector<Cycle> exit_bounds_;  // Empty until one is raised.
  std::string_view bound_source_;
  std::atomic<bool> done_ = false;
};

}  // namespace supersched
