// The networks' inputs by name, in their stored order, before they are squashed.
//
// "Main" exits are the next one, the heaviest of the later ones, and all merged into one. The
// bottleneck is the resource that bounds the merged exit. Loads are in cycles of a resource.
#pragma once

#include <array>

#include "heuristics/learned/network/exit_load.hpp"

namespace supersched {

inline constexpr int kMainExits = 3;
/// The supply of ready work is counted for this many cycles, the current one included.
inline constexpr int kCyclesAhead = 4;

// The first run comes from the relaxations.

/// These describe the decision, whichever option is taken.
struct SharedInputs {
  float cycle_has_begun, bottleneck_taken, held_after_this_cycle, inverse_issue_width;
  /// These count the available instructions by the cycles until they are ready.
  std::array<float, 2> ready_serializing;
  std::array<float, 3> ready_others;
  std::array<float, kCyclesAhead> bottleneck_supply;
  float later_exits, next_exit_weight, heaviest_exit_weight;
  float merged_bound_over_last, heaviest_bound_over_next;
  float load_before_next_exit, load_before_last_exit;
  struct Bound {
    float cycles, over_path, over_resource, over_serializing;
  };
  std::array<Bound, kMainExits> main_bounds;
};

/// These describe each option. "Relative" values are shares of the largest among the options.
struct OptionInputs {
  std::array<OptionEffects, kMainExits> main_effects;
  PerOption precedes_next_exit, precedes_heaviest_exit;

  /// These are sums over all the watched exits, by weight unless they count exits.
  struct AllExits {
    PerOption delay, exits_delayed, has_least_delay, relative_delay;
    PerOption preceded, precedes_most;
    PerOption critical, exits_critical, relative_critical;
    PerOption urgency, is_most_urgent, pressure, relief;
  } all_exits;

  /// These are the exits' delays after two placements: for the heaviest exit, and for the merged.
  PerOption has_best_placement;
  struct Lateness {
    PerOption cost, extra_cost, has_least_cost, relative_extra_cost, avoidable_share;
    PerOption cycles, of_next_exit, of_heaviest_exit;
  };
  std::array<Lateness, 2> lateness;

  PerOption place_in_shortlist, waits, serializes, cycles_held, bottleneck_load;
  PerOption descendants, successors, is_next_exit;

  /// An option uncovers a successor if it is its last unscheduled predecessor.
  PerOption share_of_successors, serializing_uncovered;
  /// This is the successor on its longest path to the last exit.
  struct CriticalSuccessor {
    PerOption latency, other_predecessors, slack, serializes, bottleneck_load;
  } critical_successor;
  /// The load is on the bottleneck, whose idle time is summed from now, and negative in a surplus.
  PerOption load_uncovered_now;
  struct LaterCycle {
    PerOption load_uncovered, idle;
  };
  std::array<LaterCycle, kCyclesAhead - 1> later_cycles;
};

/// These are the exits' delays beyond their bounds in one rehearsal, or in each option's best.
struct RehearsalInputs {
  PerOption cost{}, extra_cost{}, has_least_cost{}, relative_extra_cost{};
  PerOption cycles{}, of_next_exit{}, total{};
};

/// The second run has two rehearsals for deadlines. In one, they are the exits' cycles in the best
/// rehearsal so far. In the other, the exit that loses most is due sooner.
struct DeadlineInputs {
  RehearsalInputs as_achieved{}, pulled{}, best{};
  PerOption avoidable_share{}, share_over_bound{}, cannot_win{}, must_lose{};
};

// The third run is all that a glance sees. Its bounds are the rough ones.

struct GlanceSharedInputs {
  float cycle_has_begun, held_after_this_cycle, inverse_issue_width, available;
  float later_exits, next_exit_weight, heaviest_exit_weight, rehearsal_is_whole;
  struct Bound {
    float cycles, over_path, over_load, serializing;
  } next, last;
};

struct GlanceOptionInputs {
  RehearsalInputs in_turn{}, heaviest_first{}, best{};
  PerOption is_on_time{}, extra_cycles{};
  PerOption next_slack{}, heaviest_slack{}, last_slack{}, least_slack{};
  PerOption preceded{}, critical{}, urgency{}, is_most_urgent{};
  PerOption place_in_shortlist{}, waits{}, serializes{}, cycles_held{};
  PerOption descendants{}, successors{}, latency{};
};

}  // namespace supersched
