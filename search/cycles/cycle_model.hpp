// The Gecode model that the cycle-by-cycle search runs on.
//
// A space is the start of one cycle. Its brancher issues a move within the latencies, issue width,
// units and serializing rule, and raises the one variable, the present cycle. That wakes its
// propagator, which fails the space if the weighted exit time must reach the limit, and says why.
// Instructions have no variables here, as they do in cp/windows: cloning those takes 20 us at 500
// instructions, and this whole node takes about one.
#pragma once

#include <gecode/int.hh>

#include "search/cycles/exit_bounds.hpp"
#include "search/cycles/move_tree.hpp"
#include "search/cycles/nogood_table.hpp"

namespace supersched::cycles {

/// What all spaces of one search share. It belongs to one thread.
struct Context {
  ExitBounds bounds;
  NogoodTable nogoods;
  Cost cost_limit = 0;        ///< Only schedules that cost less are wanted.
  MoveTree* moves = nullptr;  ///< Whose present move the next commit makes.
  Reason failure{};           ///< Why the last space to fail did.
  std::uint64_t ticks = 0;    ///< Work not yet charged.
};

class CycleModel : public Gecode::Space {
 public:
  CycleModel(Context& context, Frontier start);
  CycleModel(CycleModel& other);
  Gecode::Space* copy() override { return new CycleModel(*this); }

  /// It stays readable after the space fails.
  [[nodiscard]] const Frontier& frontier() const { return frontier_; }

 private:
  class CostLimit;
  class IssueMoves;

  Context* context_;
  Frontier frontier_;
  Gecode::IntVar cycle_;
};

}  // namespace supersched::cycles
