// The constraint model: a variable for each instruction's issue cycle, a constraint for each rule,
// and the weighted exit time to minimize. It is exact for every problem that the product knows.
#pragma once

#include <gecode/int.hh>

#include "cp/context.hpp"

namespace supersched::cp {

class Model : public Gecode::Space {
 public:
  /// Its solutions are the schedules that cost less than `limit`. It replaces the context's
  /// filters, so no earlier model may be left.
  Model(Context& context, Cost limit);
  Model(Model& other);
  Gecode::Space* copy() override { return new Model(*this); }

  /// Branch and bound calls this to demand less than the best cost so far.
  void constrain(const Gecode::Space& best) override;

  /// Restart-based search calls this on the root before each restart, and then slave() on the
  /// clone that it is about to search.
  bool master(const Gecode::MetaInfo& restart) override;
  bool slave(const Gecode::MetaInfo& restart) override;

  /// The cost if every exit took its first cycle. In a solution, that is its cost.
  [[nodiscard]] Cost least_cost() const;

  /// Each node's first cycle. In a solution, that is the schedule.
  [[nodiscard]] Schedule first_cycles() const;

  /// Applies a literal that a filter has deduced, and notes it on the trail.
  Gecode::ExecStatus deduce(Literal literal, Cause cause);
  /// Applies a literal that the search has chosen.
  Gecode::ExecStatus decide(Literal literal);
  /// Applies what the nogoods imply that were learned since this space was cloned.
  Gecode::ExecStatus heed_nogoods();
  /// Applies the trail's moves from this one on.
  void follow_trail(Index move);

  /// Charges the budget for one node of the search.
  static void charge_node(Context& context);

  Context& context() { return *context_; }

  Gecode::IntVarArray cycles;

 private:
  void post_latencies();
  void post_capacity(Index resource);
  void post_pins();
  void post_paths();
  void post_pipeline();
  void post_greatest_delays();
  void post_registers(Index file);
  void post_options();
  void post_cost_below(Cost limit);
  void start_learning();
  void resume();
  Gecode::ModEvent apply(Literal literal);
  void probe_exits();

  Context* context_;
  Gecode::BoolVarArray takes_option_;  // It is empty unless Gecode's own constraint chooses them.
  Index trail_length_ = 0;             // The trail's first moves, up to here, lead to this space.
};

}  // namespace supersched::cp
