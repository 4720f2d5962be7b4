// The Gecode model: one variable for each node's issue cycle.
#pragma once

#include <functional>
#include <vector>

#include <gecode/int.hh>

#include "bounds/hall_intervals.hpp"
#include "models/budget.hpp"

namespace supersched::windows {

/// What all clones of a model share. It belongs to one thread.
struct Context {
  const Problem& problem;
  /// Once it is out, propagators fail at once: so a failure then proves nothing.
  Budget& budget;
  HallIntervals hall{};
  std::vector<Window> windows = std::vector<Window>(problem.size());  ///< Scratch.
};

/// Narrows windows, indexed by node, without losing a schedule that costs less than `cost_limit`.
/// False if there is none. With every window down to one cycle, it must check its constraint.
using Rule = std::function<bool(std::span<Window> windows, Cost cost_limit, std::uint64_t& ticks)>;

class Model : public Gecode::Space {
 public:
  /// Only the pins, releases and `heads` hold so far: post the rules next.
  Model(Context& context, std::span<const Cycle> heads, Cost cost_limit);
  Model(Model& other);
  Gecode::Space* copy() override { return new Model(*this); }

  /// Adds a propagator that runs `rule` whenever the bounds of one of `nodes` change. The rule
  /// sees and narrows only their windows. Both must outlive the model and its clones.
  void post(const std::vector<Index>& nodes, const Rule& rule, Gecode::PropCost cost);

  /// From now on only schedules that cost less are wanted.
  void limit_cost(Cost cost_limit);
  [[nodiscard]] Cost cost_limit() const { return cost_limit_; }
  /// The cost if every exit took its first cycle.
  [[nodiscard]] Cost least_cost() const;
  /// Each node's first cycle: in a solved model, the schedule.
  [[nodiscard]] Schedule first_cycles() const;

  Context& context() { return *context_; }

  Gecode::IntVarArray cycles;

 private:
  Context* context_;
  Cost cost_limit_;
};

}  // namespace supersched::windows
