#pragma once

#include "cp/first_schedules.hpp"
#include "cp/incumbent.hpp"
#include "cp/settings.hpp"
#include "models/slice.hpp"

namespace supersched {

/// One way to improve the incumbent, a slice at a time. Strategies share nothing else that changes,
/// so any two may run on different threads. Each sets itself up in its first slice.
class Strategy {
 public:
  Strategy(const Refined& refined, Incumbent& incumbent, const Settings& settings)
      : refined_(&refined), incumbent_(&incumbent), settings_(settings) {}
  Strategy(const Strategy&) = delete;
  Strategy& operator=(const Strategy&) = delete;
  virtual ~Strategy() = default;

  /// False if it has nothing more to give.
  virtual bool run(Slice slice) = 0;
  /// What it has done, for the log.
  [[nodiscard]] virtual std::string summary() const = 0;

 protected:
  [[nodiscard]] const Refined& refined() const { return *refined_; }
  [[nodiscard]] const Problem& problem() const { return refined_->problem; }
  [[nodiscard]] Incumbent& incumbent() const { return *incumbent_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }

 private:
  const Refined* refined_;
  Incumbent* incumbent_;
  Settings settings_;
};

}  // namespace supersched
