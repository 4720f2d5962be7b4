#pragma once

#include <algorithm>

#include "models/slice.hpp"

namespace supersched {

/// The part of each slice that goes to a side activity. It shrinks while that brings nothing.
class Share {
 public:
  explicit Share(int percent) : most_(percent), percent_(percent) {}

  /// `activity(part)` says whether it brought anything.
  template <class Activity>
  void spend(Slice slice, Activity activity) {
    const bool fruitful = activity(slice.first(slice.left() / 100 * percent_));
    percent_ = fruitful ? most_ : std::max(most_ / 4, percent_ * 4 / 5);
  }

 private:
  int most_;
  int percent_;
};

}  // namespace supersched
