// The work that is left before one exit, and what each choice would do to that exit's bound.
//
// These are estimates in the manner of Rim-Jain and Langevin-Cerny, cut down to take constant time
// for each instruction and each decision. They only feed a heuristic, and prove nothing.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "supersched/heuristics/learning/network/workload.hpp"

namespace supersched {

/// The most choices that are weighed in one decision, waiting included.
inline constexpr Index kMostOptions = 7;

/// An instruction to issue now, or nothing to wait.
using Option = std::optional<Index>;

/// The current cycle.
struct Moment {
  const ListState& state;
  Lanes taken;  ///< In this cycle.
  Lanes busy;   ///< In this cycle, and after it by instructions that are not pipelined.
};

/// How one choice bears on one exit. All are in cycles, relative to the exit's bound.
struct Effect {
  bool precedes = false;
  float slack = 0;     ///< How long it could wait if only its own tail counted.
  float pressure = 0;  ///< The resource bound of more urgent work, were this to go ahead of it.
  float relief = 0;    ///< The highest resource bound, on its resources, that it is part of.
  float serial = 0;    ///< The bound from serializing instructions after it.
  float depth = 0;     ///< How much shorter its chain of cycles is than the longest.
  float delay = 0;     ///< The whole cycles by which it raises the bound.
};

/// An exit's bounds, in cycles from now, and each option's effect.
struct Forecast {
  Cycle bound = 0;
  float by_path = 0;
  float by_resource = 0;
  float by_serializing = 0;
  int bottleneck = 0;  ///< The lane that gives by_resource.
  std::array<Effect, kMostOptions> effects;
};

class ExitLoad {
 public:
  ExitLoad() = default;
  ExitLoad(const Workload& workload, Index exit, const Schedule& cycles);

  /// Becomes a stand-in for several exits at once, each due at its bound: an instruction's tail is
  /// set by the one that needs it soonest. The last has the latest bound.
  void merge(std::span<const ExitLoad* const> exits, std::span<const Cycle> bounds,
             const Schedule& cycles);

  /// The node is newly scheduled.
  void remove(Index node, Cycle cycle);

  /// The cycles from the node to the exit; negative if it does not precede it.
  [[nodiscard]] Cycle tail(Index node) const { return nodes_[node].tail; }
  [[nodiscard]] Lanes remaining() const { return remaining_; }
  /// A rough bound in cycles from now, which takes no scan.
  [[nodiscard]] Cycle rough_bound(const Moment& moment) const;

  void forecast(const Moment& moment, std::span<const Option> options, Forecast& result) const;

 private:
  struct Entry {
    Cycle tail = -kNever;
    Cycle depth = 0;  // The cycles on its longest chain in which nothing can serialize.
  };
  struct Profile;

  void find_tails(Index exit);
  [[nodiscard]] Cycle tail_by_resources(Index node, Cycle nearest) const;
  void count_all(const Schedule& cycles);
  void count(Index node, float sign);
  void scan(const Moment& moment, Profile& profile) const;

  const Workload* workload_ = nullptr;
  std::vector<Entry> nodes_;
  std::vector<Lanes> levels_;  // The unscheduled load with each tail. The last is not empty.
  Lanes remaining_{};
  Lanes shortest_tails_{};
  float serializing_ = 0;
  Cycle due_ = 0;  // By what is scheduled.
};

}  // namespace supersched
