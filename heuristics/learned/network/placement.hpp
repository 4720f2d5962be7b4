// The Rim-Jain relaxation after each option of a decision, for all the options at once.
//
// As in bounds/rim_jain.hpp, edges are forgotten once they have given each instruction a first
// cycle, and the most urgent instruction takes the first room from there. The result is an estimate
// and no schedule. A set of cycles is the bits of a word, with a word for each option in one
// vector, so an instruction costs a few operations. The price is that it sees only the next 31
// cycles, and only serializing and the resources that have one or two units.
#pragma once

#include <span>
#include <vector>

#include "heuristics/learned/network/workload.hpp"

namespace supersched {

class Placement {
 public:
  /// Turns to a decision. The workload and the state last until the next.
  void start(const Workload& workload, const ListState& state, const Shortlist& shortlist);

  /// Places unscheduled nodes from the last to the first. Each has its unscheduled predecessors
  /// after it.
  void place(std::span<const Index> nodes);
  /// Places unscheduled nodes from the first to the last, each after its predecessors as they were
  /// placed, so that edges are kept. What is out of sight goes in the last cycle. Gives the sum of
  /// their cycles.
  PerOption schedule(std::span<const Index> nodes);
  [[nodiscard]] bool has_scheduled(Index node) const {
    return nodes_[node].scheduled_in == schedule_;
  }
  /// Whether the last schedule() found room for the node after every option.
  [[nodiscard]] bool is_in_sight(Index node) const;
  /// The last place() or schedule() put the node this many cycles from now. It is negative if out
  /// of sight.
  [[nodiscard]] PerOption cycle_of(Index node) const { return nodes_[node].cycle; }

 private:
  /// Each option has a word, with a bit for each cycle from now.
  using Cycles = std::uint32_t __attribute__((vector_size(sizeof(PerOption))));

  /// The cycles that still have room.
  struct Room {
    struct Lane {
      Cycles one;  // At least one unit is free in these cycles.
      Cycles two;
    };

    std::array<Lane, kLaneCount + 1> lanes;  // The last never fills.
    Cycles empty;                            // A serializing instruction needs one of these.
    Cycles open;                             // Every instruction needs one of these.

    [[nodiscard]] Cycles fitting(const KindLoad& load) const;
    void take(const KindLoad& load, Cycles cycle);
  };

  struct Entry {
    Cycles allowed{};
    Cycles released{};  // The predecessors in a schedule() allow these.
    PerOption cycle{};
    std::uint32_t scheduled_in = 0;
    std::uint32_t bounded_in = 0;  // In this decision, some predecessor has narrowed `allowed`.
    std::uint32_t final_in = 0;    // In this decision, they all have.
  };

  void find_room();
  void find_first_cycle(Index node);

  const Workload* workload_ = nullptr;
  const ListState* state_ = nullptr;
  std::uint32_t decision_ = 0;
  std::uint32_t schedule_ = 0;
  Cycles chosen_{};  // Each option's word holds its node.
  Room room_{};      // This is left once each option has issued.
  std::vector<Entry> nodes_;
};

}  // namespace supersched
