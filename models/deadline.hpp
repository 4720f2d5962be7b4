#pragma once

#include <cstdint>

#include "models/budget.hpp"

namespace supersched {

/// For work that every block is owed, such as its first schedule: no limit on work cuts that short.
/// Only on a huge block can it outlast the time limit, so the clock is read only after much work.
class Deadline {
 public:
  /// Without a budget it never passes.
  explicit Deadline(Budget* budget = nullptr) : budget_(budget) {}

  /// Counts `ticks` of work. Once true, it stays true, and the budget is exhausted.
  bool passes_after(std::uint64_t ticks) {
    ticks_ += ticks;
    if (ticks_ >= kTicksPerLook && budget_ != nullptr) {
      ticks_ = 0;
      passed_ = budget_->out_of_time();
    }
    return passed_;
  }

  [[nodiscard]] bool passed() const { return passed_; }

 private:
  static constexpr std::uint64_t kTicksPerLook = 1000 * Budget::kTicksPerStep;

  Budget* budget_;
  std::uint64_t ticks_ = 0;
  bool passed_ = false;
};

}  // namespace supersched
