#include "search/cycles/cycle_model.hpp"

namespace supersched::cycles {

class CycleModel::CostLimit
    : public Gecode::UnaryPropagator<Gecode::Int::IntView, Gecode::Int::PC_INT_BND> {
 public:
  explicit CostLimit(CycleModel& home) : UnaryPropagator(home, home.cycle_) {}
  CostLimit(Gecode::Space& home, CostLimit& other) : UnaryPropagator(home, other) {}

  Gecode::Actor* copy(Gecode::Space& home) override { return new (home) CostLimit(home, *this); }

  Gecode::ExecStatus propagate(Gecode::Space& home,
                               const Gecode::ModEventDelta& /*changes*/) override {
    const Frontier& frontier = static_cast<CycleModel&>(home).frontier_;
    Context& context = *static_cast<CycleModel&>(home).context_;
    const Cost open = context.cost_limit - frontier.paid();
    if (context.bounds.at_least(frontier, open, context.ticks)) {
      context.bounds.explain(frontier, open, context.failure);
      return Gecode::ES_FAILED;
    }
    const bool known = context.nogoods.find(frontier, open, context.failure, context.ticks);
    return known ? Gecode::ES_FAILED : Gecode::ES_FIX;
  }
};

/// A cycle's alternatives are not known beforehand: each comes of why the one before failed. So
/// its choice has one, which means the present move of the context's MoveTree.
class CycleModel::IssueMoves : public Gecode::Brancher {
 public:
  explicit IssueMoves(CycleModel& home) : Brancher(home) {}
  IssueMoves(Gecode::Space& home, IssueMoves& other) : Brancher(home, other) {}

  Gecode::Actor* copy(Gecode::Space& home) override { return new (home) IssueMoves(home, *this); }

  [[nodiscard]] bool status(const Gecode::Space& home) const override {
    return !static_cast<const CycleModel&>(home).frontier_.finished();
  }

  const Gecode::Choice* choice(Gecode::Space& /*home*/) override { return new PresentMove(*this); }
  const Gecode::Choice* choice(const Gecode::Space& /*home*/,
                               Gecode::Archive& /*archive*/) override {
    return new PresentMove(*this);
  }

  Gecode::ExecStatus commit(Gecode::Space& home, const Gecode::Choice& /*choice*/,
                            unsigned /*alternative*/) override {
    auto& model = static_cast<CycleModel&>(home);
    model.context_->moves->play(model.frontier_, model.context_->ticks);
    GECODE_ME_CHECK(Gecode::Int::IntView(model.cycle_).gq(home, model.frontier_.now()));
    return Gecode::ES_OK;
  }

 private:
  struct PresentMove : Gecode::Choice {
    explicit PresentMove(const Brancher& brancher) : Choice(brancher, 1) {}
  };
};

CycleModel::CycleModel(Context& context, Frontier start)
    : context_(&context),
      frontier_(std::move(start)),
      cycle_(*this, frontier_.now(), Gecode::Int::Limits::max) {
  new (*this) CostLimit(*this);
  new (*this) IssueMoves(*this);
}

CycleModel::CycleModel(CycleModel& other)
    : Space(other), context_(other.context_), frontier_(other.frontier_) {
  cycle_.update(*this, other.cycle_);
}

}  // namespace supersched::cycles
