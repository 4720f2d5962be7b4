#pragma once

#include <algorithm>
#include <vector>

#include "search/cycles/frontier.hpp"

namespace supersched::cycles {

/// Why a frontier cannot be completed cheaply: a subproblem that is part of it.
///
/// The subproblem has only the nodes in `releases` and their descendants. They obey those
/// releases, their edges, and the machine, less the frontier's holds on the resources in `holds`.
/// In every schedule of it, the frontier's open exits cost `cost` or more. Nothing in that depends
/// on how the frontier was reached, or on the absolute time, so it applies to many others.
struct Reason {
  std::vector<Release> releases;  ///< Each is true of the frontier, and may lie in its past.
  ResourceSet holds = 0;
  Cost cost = 0;

  /// Joins the reason for another move of the same frontier.
  void add(const Reason& other) {
    releases.insert(releases.end(), other.releases.begin(), other.releases.end());
    holds |= other.holds;
    cost = std::min(cost, other.cost);
  }

  void clear() {
    releases.clear();
    holds = 0;
    cost = 0;
  }
};

}  // namespace supersched::cycles
