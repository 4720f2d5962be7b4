#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "supersched/models/problem.hpp"

namespace supersched {

/// How much of each resource is taken in each cycle. It grows as reservations are made.
class ResourceTable {
 public:
  explicit ResourceTable(const Problem& problem)
      : problem_(&problem), width_(problem.resource_count()) {
    grow(2 * problem.size() + kSpareCycles);
  }

  [[nodiscard]] int taken(Index resource, Cycle cycle) const {
    return cycle < cycles_ ? taken_[cycle * width_ + resource] : 0;
  }

  [[nodiscard]] bool fits(Index node, Cycle cycle) const {
    for (const Reservation& use : problem_->reservations_of(node)) {
      const int room = problem_->capacity[use.resource] - use.amount;
      for (Cycle c = cycle + use.offset; c < cycle + use.offset + use.length; ++c) {
        if (taken(use.resource, c) > room) return false;
      }
    }
    return true;
  }

  /// The first cycle from `cycle` on in which the node fits.
  [[nodiscard]] Cycle first_fit(Index node, Cycle cycle) const {
    while (!fits(node, cycle)) ++cycle;
    return cycle;
  }

  void reserve(Index node, Cycle cycle) {
    const Cycle end = cycle + problem_->kind_of(node).occupancy;
    if (end > cycles_) grow(2 * end);
    add(node, cycle, 1);
  }
  void release(Index node, Cycle cycle) { add(node, cycle, -1); }
  void clear() { std::ranges::fill(taken_, 0); }

 private:
  static constexpr Cycle kSpareCycles = 16;

  void grow(Cycle cycles) {
    cycles_ = cycles;
    taken_.resize(static_cast<std::size_t>(cycles) * width_);
  }

  void add(Index node, Cycle cycle, int sign) {
    for (const Reservation& use : problem_->reservations_of(node)) {
      for (Cycle c = cycle + use.offset; c < cycle + use.offset + use.length; ++c) {
        std::int16_t& cell = taken_[c * width_ + use.resource];
        cell = static_cast<std::int16_t>(cell + sign * use.amount);
      }
    }
  }

  const Problem* problem_;
  Index width_;
  Cycle cycles_ = 0;
  std::vector<std::int16_t> taken_;
};

}  // namespace supersched
