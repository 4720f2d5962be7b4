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
    if (problem.has(Rule::kTree)) forget_ends();
  }

  /// In a tree, on the preferred path.
  [[nodiscard]] int taken(Index resource, Cycle cycle) const {
    return cycle < cycles_ ? taken_[cell_at(resource, cycle)] : 0;
  }

  [[nodiscard]] bool fits(Index node, Cycle cycle) const { return skip<1>(node, cycle) == cycle; }

  /// The same where nothing was reserved in a later cycle. What is taken then only ever ends, so a
  /// reservation that fits in its first cycle fits in all.
  [[nodiscard]] bool fits_next(Index node, Cycle cycle) const {
    return skip<1>(node, cycle, 1) == cycle;
  }

  /// The first cycle from `cycle` on in which the node fits.
  [[nodiscard]] Cycle first_fit(Index node, Cycle cycle) const { return fit<1>(node, cycle); }

  /// The last cycle up to `cycle` in which the node fits. There must be one.
  [[nodiscard]] Cycle last_fit(Index node, Cycle cycle) const { return fit<-1>(node, cycle); }

  void reserve(Index node, Cycle cycle) {
    const Cycle end = cycle + problem_->kind_of(node).occupancy;
    if (end > cycles_) grow(2 * end);
    add(node, cycle, 1);
  }
  void release(Index node, Cycle cycle) { add(node, cycle, -1); }
  void clear() {
    std::ranges::fill(taken_, 0);
    if (problem_->has(Rule::kTree)) forget_ends();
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

  template <int kDirection>
  [[nodiscard]] Cycle fit(Index node, Cycle cycle) const {
    for (Cycle next = 0; (next = skip<kDirection>(node, cycle)) != cycle;) cycle = next;
    return cycle;
  }

  /// `cycle` if the node fits there, and otherwise the next that is clear of what is in its way.
  /// Only `reach` cycles of each reservation are looked at.
  template <int kDirection>
  [[nodiscard]] Cycle skip(Index node, Cycle cycle, Cycle reach = kNever) const {
    if (!problem_->has(Rule::kTree)) return skip_on_path<kDirection>(node, cycle, reach, 0);
    if (node >= problem_->instruction_count) return cycle;
    const Index s = landing(node, cycle);
    const Segment& segment = problem_->tree.segments[s];
    for (Index path = segment.first_path; path < segment.first_path + segment.path_count; ++path) {
      const Cycle next =
          skip_on_path<kDirection>(node, cycle, reach, path * problem_->resource_count());
      // Once its segment has ended, the node lands lower, and this path may be out of its way.
      if (next != cycle)
        return s == problem_->tree.home[node] ? next : std::min(next, end_cycles_[s] + 1);
    }
    return cycle;
  }

  /// `column` is that of the path's first resource.
  template <int kDirection>
  [[nodiscard]] Cycle skip_on_path(Index node, Cycle cycle, Cycle reach, Index column) const {
    if (cycle >= cycles_) return cycle;
    const Kind& kind = problem_->kind_of(node);
    if (kind.occupancy == 1) {  // Nearly every node is, and needs only one row of the table.
      const std::int16_t* const row = &taken_[cell_at(column, cycle)];
      for (const Reservation& use : problem_->reservations_of(kind)) {
        if (row[use.resource] + use.amount > problem_->capacity[use.resource])
          return cycle + kDirection;
      }
      return cycle;
    }
    for (const Reservation& use : problem_->reservations_of(kind)) {
      const int room = problem_->capacity[use.resource] - use.amount;
      for (Cycle k = 0; k < std::min(use.length, reach); ++k) {
        const Cycle part = kDirection > 0 ? k : use.length - 1 - k;
        if (taken(column + use.resource, cycle + use.offset + part) > room)
          return cycle + kDirection * (k + 1);
      }
    }
    return cycle;
  }

  void add(Index node, Cycle cycle, int sign) {
    problem_->has(Rule::kTree) ? add_in_tree(node, cycle, sign) : add_on_path(node, cycle, 0, sign);
  }

  void add_on_path(Index node, Cycle cycle, Index column, int sign) {
    std::int16_t* const row = &taken_[cell_at(column, cycle)];
    const auto change = [&](const Reservation& use, Cycle offset) {
      std::int16_t& cell = row[cell_at(use.resource, offset)];
      cell = static_cast<std::int16_t>(cell + sign * use.amount);
    };
    const Kind& kind = problem_->kind_of(node);
    if (kind.occupancy == 1) {
      for (const Reservation& use : problem_->reservations_of(kind)) change(use, 0);
      return;
    }
    for (const Reservation& use : problem_->reservations_of(kind)) {
      for (Cycle c = use.offset; c < use.offset + use.length; ++c) change(use, c);
    }
  }

  [[nodiscard]] Index landing(Index node, Cycle cycle) const;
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
