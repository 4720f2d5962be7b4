// What every heuristic is to the rest of the program.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "heuristics/list_scheduler.hpp"
#include "models/budget.hpp"

namespace supersched {

/// Picks the best of `candidates`, a non-empty part of the state's ready list, or nothing to wait
/// a cycle. It is made for one problem, which must outlive it, and may be asked about any state
/// of that problem in any order. It may keep scratch space, so one thread uses it at a time.
using Chooser =
    std::function<std::optional<Index>(const ListState&, std::span<const Index> candidates)>;

/// A chooser that takes the greatest `priority(state, node)`, then the first in source order.
template <class Priority>
Chooser choose_greatest(Priority priority) {
  return
      [priority = std::move(priority)](const ListState& state, std::span<const Index> candidates) {
        return best_by(candidates, [&](Index node) { return priority(state, node); });
      };
}

/// The list schedule that a chooser gives; none if it breaks a rule or passes the deadline.
std::optional<Schedule> run_chooser(const Problem& problem, const Chooser& choose,
                                    Deadline deadline = Deadline());

/// For heuristics that search. List heuristics need none.
struct HeuristicOptions {
  Limits limits{.seconds = 0.1};
  std::uint64_t seed = 1;
  /// It is known that no schedule costs fewer cycles than this, so a search stops there.
  double known_bound = 0;
};

/// It has either a `chooser` or a `search`.
struct Heuristic {
  std::string name{};
  std::string summary{};  ///< One line.
  std::function<Chooser(const Problem&)> chooser{};
  std::function<std::optional<Schedule>(const Problem&, const HeuristicOptions&)> search{};
  /// A chooser that only ranks the ready list is sound wherever the list scheduler is.
  Rules supports = kListScheduling.supports;
  /// It is false for one so slow that a comparison runs it only when it is named.
  bool compared_by_default = true;
  /// If it is set, it schedules a whole problem, in passes of which the chooser makes the first.
  std::function<std::optional<Schedule>(const Problem&)> passes{};
};

/// A schedule with a cycle for every node. There is none only if no way was found to keep the
/// pins and side constraints, or the heuristic does not support one of the problem's rules.
std::optional<Schedule> run_heuristic(const Heuristic& heuristic, const Problem& problem,
                                      const HeuristicOptions& options = {});

}  // namespace supersched
