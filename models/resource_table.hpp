#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "models/problem.hpp"

namespace supersched {

/// How much of each resource is taken in each cycle. It grows as reservations are made.
///
/// In a tree each path has its own resources, and a node takes those of the paths that it lands
/// on. An end that is neither pinned nor reserved yet counts as still to come. That is exact for
/// reservations made in order of cycle, and safe in any order. Release in reverse order.
class ResourceTable {
 public:
  explicit ResourceTable(const Problem& problem)
      : problem_(&problem), width_(problem.resource_count() * problem.tree.path_count()) {
    grow(2 * problem.size() / problem.tree.path_count() + kSpareCycles);
    if (problem.is_tree()) forget_ends();
  }

  /// In a tree, on the preferred path.
  [[nodiscard]] int taken(Index resource, Cycle cycle) const {
    return cycle < cycles_ ? taken_[cell_at(resource, cycle)] : 0;
  }

  [[nodiscard]] bool fits(Index node, Cycle cycle) const {
    return problem_->is_tree() ? fits_in_tree(node, cycle) : fits_on_path(node, cycle, 0);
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
  void clear() {
    std::ranges::fill(taken_, 0);
    if (problem_->is_tree()) forget_ends();
  }

 private:
  static constexpr Cycle kSpareCycles = 16;

  [[nodiscard]] std::size_t cell_at(Index column, Cycle cycle) const {
    return static_cast<std::size_t>(cycle) * width_ + column;
  }

  void grow(Cycle cycles) {
    cycles_ = cycles;
    taken_.resize(static_cast<std::size_t>(cycles) * width_);
  }

  /// `column` is that of the path's first resource.
  [[nodiscard]] bool fits_on_path(Index node, Cycle cycle, Index column) const {
    for (const Reservation& use : problem_->reservations_of(node)) {
      const int room = problem_->capacity[use.resource] - use.amount;
      for (Cycle c = cycle + use.offset; c < cycle + use.offset + use.length; ++c) {
        if (taken(column + use.resource, c) > room) return false;
      }
    }
    return true;
  }

  void add(Index node, Cycle cycle, int sign) {
    problem_->is_tree() ? add_in_tree(node, cycle, sign) : add_on_path(node, cycle, 0, sign);
  }

  void add_on_path(Index node, Cycle cycle, Index column, int sign) {
    for (const Reservation& use : problem_->reservations_of(node)) {
      for (Cycle c = cycle + use.offset; c < cycle + use.offset + use.length; ++c) {
        std::int16_t& cell = taken_[cell_at(column + use.resource, c)];
        cell = static_cast<std::int16_t>(cell + sign * use.amount);
      }
    }
  }

  [[nodiscard]] bool fits_in_tree(Index node, Cycle cycle) const;
  [[nodiscard]] const Segment& landing(Index node, Cycle cycle) const;
  [[nodiscard]] Cycle pin_of(Index node) const;
  void add_in_tree(Index node, Cycle cycle, int sign);
  void forget_ends();

  const Problem* problem_;
  Index width_;
  Cycle cycles_ = 0;
  std::vector<std::int16_t> taken_;
  std::vector<Cycle> end_cycles_;  // Of each segment; kNever until it is known.
};

}  // namespace supersched
