#pragma once

#include <string>

#include "bounds/prover.hpp"
#include "solver/incumbent.hpp"

namespace supersched {

/// One way to improve the incumbent, a slice at a time. Strategies share nothing else that changes,
/// so any two may run on different threads. Each sets itself up in its first slice.
class Strategy {
 public:
  /// It does its searching with provers of the `engine`.
  Strategy(const BoundedProblem& bounded, Incumbent& incumbent, const Settings& settings,
           const Engine& engine)
      : bounded_(bounded),
        problem_(bounded.problem),
        incumbent_(incumbent),
        settings_(settings),
        engine_(engine) {}
  Strategy(const Strategy&) = delete;
  Strategy& operator=(const Strategy&) = delete;
  virtual ~Strategy() = default;

  /// False if it has nothing more to give.
  virtual bool run(Slice slice) = 0;

  /// What it has done, for the log.
  [[nodiscard]] virtual std::string summary() const = 0;

 protected:
  const BoundedProblem& bounded_;
  const Problem& problem_;
  Incumbent& incumbent_;
  const Settings settings_;
  const Engine& engine_;
};

}  // namespace supersched
