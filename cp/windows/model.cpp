#include "cp/windows/model.hpp"

#include <algorithm>

#include "cp/windows/rules.hpp"

namespace supersched::windows {
namespace {

using Gecode::Int::IntView;
using Gecode::Int::PC_INT_BND;

/// Runs a Rule on its variables' bounds. One propagator for a whole rule clones and runs far faster
/// than one for each edge or pair.
class RulePropagator : public Gecode::NaryPropagator<IntView, PC_INT_BND> {
 public:
  RulePropagator(Gecode::Space& home, Gecode::ViewArray<IntView>& views, const Index* nodes,
                 const Rule& rule, Gecode::PropCost cost)
      : NaryPropagator(home, views), nodes_(nodes), rule_(&rule), cost_(cost) {}
  RulePropagator(Gecode::Space& home, RulePropagator& other)
      : NaryPropagator(home, other), nodes_(other.nodes_), rule_(other.rule_), cost_(other.cost_) {}

  Gecode::Actor* copy(Gecode::Space& home) override {
    return new (home) RulePropagator(home, *this);
  }

  [[nodiscard]] Gecode::PropCost cost(const Gecode::Space& /*home*/,
                                      const Gecode::ModEventDelta& /*changes*/) const override {
    return cost_;
  }

  std::size_t dispose(Gecode::Space& home) override {
    NaryPropagator::dispose(home);
    return sizeof(*this);
  }

  Gecode::ExecStatus propagate(Gecode::Space& home,
                               const Gecode::ModEventDelta& /*changes*/) override {
    auto& model = static_cast<Model&>(home);
    Context& context = model.context();
    if (context.budget.exhausted()) return Gecode::ES_FAILED;
    for (int k = 0; k < x.size(); ++k) context.windows[nodes_[k]] = {x[k].min(), x[k].max()};
    std::uint64_t ticks = 20 + 2 * static_cast<std::uint64_t>(x.size());
    const bool possible = (*rule_)(context.windows, model.cost_limit(), ticks);
    context.budget.charge(ticks);
    if (!possible) return Gecode::ES_FAILED;
    for (int k = 0; k < x.size(); ++k) {
      GECODE_ME_CHECK(x[k].gq(home, context.windows[nodes_[k]].first));
      GECODE_ME_CHECK(x[k].lq(home, context.windows[nodes_[k]].last));
    }
    return Gecode::ES_NOFIX;
  }

 private:
  const Index* nodes_;
  const Rule* rule_;
  Gecode::PropCost cost_;
};

}  // namespace

Model::Model(Context& context, std::span<const Cycle> heads, Cost cost_limit)
    : cycles(*this, context.problem.size(), 1, context.problem.horizon()),
      context_(&context),
      cost_limit_(cost_limit) {
  for (Index i = 0; i < cycles.size(); ++i) {
    const Node& node = context.problem.nodes[i];
    Gecode::rel(*this, cycles[i], node.pinned ? Gecode::IRT_EQ : Gecode::IRT_GQ, node.release);
    Gecode::rel(*this, cycles[i], Gecode::IRT_GQ, heads[i]);
  }
}

Model::Model(Model& other)
    : Space(other), context_(other.context_), cost_limit_(other.cost_limit_) {
  cycles.update(*this, other.cycles);
}

void Model::post(const std::vector<Index>& nodes, const Rule& rule, Gecode::PropCost cost) {
  if (failed()) return;
  Gecode::ViewArray<IntView> views(*this, count_of(nodes));
  for (Index k = 0; k < count_of(nodes); ++k) views[k] = cycles[nodes[k]];
  new (*this) RulePropagator(*this, views, nodes.data(), rule, cost);
}

void Model::limit_cost(Cost cost_limit) {
  if (failed() || cost_limit >= cost_limit_) return;
  cost_limit_ = cost_limit;
  // No variable changed, so no propagator would wake.
  const std::vector<Exit>& exits = context_->problem.exits;
  std::vector<Window>& windows = context_->windows;
  for (const Exit& exit : exits)
    windows[exit.node] = {cycles[exit.node].min(), cycles[exit.node].max()};
  if (!narrow_by_cost(exits, cost_limit, windows)) return fail();
  for (const Exit& exit : exits)
    Gecode::rel(*this, cycles[exit.node], Gecode::IRT_LQ, windows[exit.node].last);
}

Cost Model::least_cost() const {
  Cost cost = 0;
  for (const Exit& exit : context_->problem.exits)
    cost += Cost{exit.weight} * cycles[exit.node].min();
  return cost;
}

Schedule Model::first_cycles() const {
  Schedule schedule(cycles.size());
  for (Index i = 0; i < cycles.size(); ++i) schedule[i] = cycles[i].min();
  return schedule;
}

}  // namespace supersched::windows
