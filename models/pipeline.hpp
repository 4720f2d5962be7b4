// An in-order pipeline, as LLVM's MCA simulates it. docs/assembly.md states the rules.
//
// A schedule here is an order: each instruction issues in the first cycle that the ones before it
// leave possible, and never waits by choice. The cycles alone decide the cost, so they are what the
// rest of the program passes around, and pipeline_order() finds an order that gives them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "models/limits.hpp"
#include "models/problem.hpp"

namespace supersched {

inline constexpr Index kNoGroup = -1;

/// One unit of a resource, from the issue cycle on. Whatever holds a member holds its group too.
struct UnitHold {
  Index resource;
  Cycle cycles;
  Index needs_free;  ///< The place in PipelineState::free_from() that must have come.
  bool picks;        ///< It is of a group, and the pipeline picks the member.
};

/// What a pipeline sees of a kind of instruction.
struct Timing {
  std::vector<UnitHold> holds{};
  int micro_ops = 0;
  bool begins_group = false;
  bool ends_group = false;
  bool in_order = false;  ///< Its results are written in program order.
  Cycle first_write = 0;
  Cycle latency = 0;
};

struct Pipeline {
  struct Resource {
    Index first;  ///< Its units' places in PipelineState::free_from().
    int count;
    Index group = kNoGroup;  ///< Indexes `groups`: the one that it is, or is in.
    unsigned bit = 0;        ///< As a member. The one that is tried first has the highest.
  };

  int width = 1;
  std::vector<Resource> resources{};
  std::vector<std::vector<Index>> groups{};  ///< Each one's members, by rising bit.
  std::vector<Timing> timings{};             ///< One for each of the problem's kinds.
  Index unit_count = 0;
  bool picks = false;  ///< Whether any instruction leaves the choice of a unit to the pipeline.
};

inline const Timing& timing_of(const Problem& problem, Index node) {
  return problem.pipeline->timings[problem.nodes[node].kind];
}

/// Whether the joins let `next` come directly after `last`.
inline bool may_follow(const Problem& problem, Index last, Index next) {
  const Index follower = problem.nodes[last].follower;
  return follower == kNoNode ? !problem.nodes[next].joined : next == follower;
}

/// Who picks a group's member.
enum class Picks : std::uint8_t {
  kInTurn,  ///< The pipeline, as it really does.
  kNone,  ///< Nobody: the group only counts. No instruction then issues later than it really does.
};

/// All that the instructions issued so far leave behind, their results' latencies aside.
class PipelineState {
 public:
  /// Whose turn it is in a group, as sets of members.
  struct Turn {
    std::uint8_t due = 0;      ///< Those yet to be used in this round.
    std::uint8_t skipped = 0;  ///< Those used out of turn, which sit out the next round.

    friend bool operator==(const Turn&, const Turn&) = default;
  };

  explicit PipelineState(const Pipeline& pipeline);

  /// The cycle in which an instruction would issue if it came next.
  [[nodiscard]] Cycle first_cycle(const Timing& timing, Cycle operands_ready) const {
    Cycle cycle = std::max(now_, operands_ready);
    if (timing.in_order) cycle = std::max(cycle, written_ - timing.first_write);
    for (const UnitHold& hold : timing.holds) cycle = std::max(cycle, free_from_[hold.needs_free]);
    if (cycle > now_) return cycle;
    const bool lacks_slots = timing.micro_ops > slots_ && timing.micro_ops <= pipeline_->width;
    return lacks_slots || (timing.begins_group && opened_) ? cycle + 1 : cycle;
  }
  /// `cycle` is the instruction's first_cycle().
  void issue(const Timing& timing, Cycle cycle, Picks picks = Picks::kInTurn);

  /// Nothing more can issue before this cycle.
  [[nodiscard]] Cycle now() const { return now_; }
  /// The slots that are left in it.
  [[nodiscard]] int slots() const { return slots_; }
  /// Whether an issue group has begun in it.
  [[nodiscard]] bool opened() const { return opened_; }
  /// When the last result that keeps program order is written.
  [[nodiscard]] Cycle written() const { return written_; }
  /// When each unit is free again; those of one resource in rising order.
  [[nodiscard]] std::span<const Cycle> free_from() const {
    return std::span(free_from_).first(pipeline_->unit_count);
  }
  [[nodiscard]] std::span<const Turn> turns() const {
    return std::span(turns_).first(pipeline_->groups.size());
  }

  /// Makes all that has issued so many cycles later.
  void delay(Cycle cycles) {
    now_ += cycles;
    written_ += cycles;
    for (Cycle& each : free_from_) each += cycles;
  }

  /// Whether all that follows issues in the same cycles after either.
  [[nodiscard]] bool same_future(const PipelineState& other) const;

 private:
  void take_slots(const Timing& timing, Cycle cycle);
  void hold(Index resource, Cycle until);
  void hold_in_turn(Index resource, Cycle cycle, Cycle cycles);
  Index pick(Index group, Cycle cycle);
  void start_round(Index group);

  const Pipeline* pipeline_;
  Cycle now_ = 1;
  Cycle written_ = 0;
  int slots_;
  bool opened_ = false;
  std::array<Turn, limits::kGroups> turns_{};
  std::array<Cycle, limits::kPipelineUnits> free_from_{};
};

}  // namespace supersched
