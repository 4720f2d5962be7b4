#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string_view>

#include "cp/solver.hpp"

namespace supersched {

/// The best schedule and bound so far, shared by all strategies and threads.
class Incumbent {
 public:
  /// The work is done once a schedule costs `target` or less, or the bound passes it. Without a
  /// target, it is done when the two meet.
  Incumbent(const Problem& problem, Solution known, SolveOptions::Log log = {},
            std::optional<Cost> target = {});

  /// Keeps the schedule, which must be valid, if it is better. `source` is for the log.
  bool offer(Schedule schedule, std::string_view source);
  /// Notes that no schedule costs less.
  void prove(Cost bound, std::string_view source);
  /// Notes that no schedule issues the exit sooner.
  void raise_exit_floor(Index exit, Cycle cycle);

  /// Only schedules that cost less than this are wanted.
  [[nodiscard]] Cost cost_limit() const;
  [[nodiscard]] Cost best_cost() const;
  [[nodiscard]] Cost lower_bound() const;
  /// One for each exit.
  [[nodiscard]] std::vector<Cycle> exit_floors() const;
  [[nodiscard]] Solution solution() const;
  /// Without a copy or a lock, while no other thread is at work.
  [[nodiscard]] const Solution& unshared() const { return best_; }
  [[nodiscard]] Solution take() && { return std::move(best_); }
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
  std::vector<Cycle> exit_floors_;  // Empty until one is raised.
  std::atomic<bool> done_ = false;
};

}  // namespace supersched
