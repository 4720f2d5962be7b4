#pragma once

#include <algorithm>
#include <atomic>

#include "models/budget.hpp"

namespace supersched {

/// A turn at a Budget. It is measured in work, never in time, so that runs repeat.
class Slice {
 public:
  /// All that is left, or until another thread sets `done`.
  explicit Slice(Budget& budget, const std::atomic<bool>* done = nullptr)
      : budget_(&budget), done_(done) {}

  /// At most `ticks` of this slice.
  [[nodiscard]] Slice first(std::uint64_t ticks) const { return next(std::min(ticks, left())); }
  /// The next `ticks`, even if they overrun this slice.
  [[nodiscard]] Slice next(std::uint64_t ticks) const {
    Slice slice = *this;
    slice.until_ = budget_->ticks() + ticks;
    return slice;
  }

  [[nodiscard]] Budget& budget() const { return *budget_; }
  [[nodiscard]] std::uint64_t left() const { return until_ - std::min(until_, budget_->ticks()); }
  [[nodiscard]] bool over() const {
    return budget_->ticks() >= until_ || budget_->exhausted() ||
           (done_ != nullptr && done_->load(std::memory_order_relaxed));
  }

 private:
  Budget* budget_;
  const std::atomic<bool>* done_;
  std::uint64_t until_ = kNoWorkLimit;
};

}  // namespace supersched
