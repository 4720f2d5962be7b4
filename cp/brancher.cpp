#include "cp/brancher.hpp"

#include <algorithm>

#include <gecode/int/branch.hh>

#include "models/side_constraints.hpp"

namespace supersched::cp {
namespace {

using Gecode::Int::IntView;

/// Either `node` issues by `cycle`, or it does not. With a `schedule` instead, either that is the
/// solution, or the search goes on as if it had not been tried.
struct Decision : Gecode::Choice {
  Decision(const Gecode::Brancher& brancher, Index its_node, Cycle its_cycle, Schedule whole = {})
      : Choice(brancher, 2), node(its_node), cycle(its_cycle), schedule(std::move(whole)) {}

  Index node;
  Cycle cycle;
  Schedule schedule;
};

class ConflictBrancher : public Gecode::Brancher {
 public:
  ConflictBrancher(Model& home, bool in_time_order)
      : Brancher(home), in_time_order_(in_time_order) {}
  ConflictBrancher(Gecode::Space& home, ConflictBrancher& other)
      : Brancher(home, other), in_time_order_(other.in_time_order_), probed_(other.probed_) {}

  Gecode::Actor* copy(Gecode::Space& home) override {
    return new (home) ConflictBrancher(home, *this);
  }

  std::size_t dispose(Gecode::Space& home) override {
    Brancher::dispose(home);
    return sizeof(*this);
  }

  [[nodiscard]] bool status(const Gecode::Space& home) const override {
    return !static_cast<const Model&>(home).cycles.assigned();
  }

  const Gecode::Choice* choice(Gecode::Space& home) override {
    auto& model = static_cast<Model&>(home);
    const Gecode::IntVarArray& cycles = model.cycles;
    Context& context = model.context();
    const auto at_once = [&](Index i) { return new Decision(*this, i, cycles[i].min()); };
    const auto split = [&](Index i) {
      const Cycle cycle = context.activity.threshold(i);
      const bool splits =
          cycles[i].min() <= cycle && cycle < cycles[i].max() && context.learns_with != nullptr;
      return new Decision(*this, i, splits ? cycle : (cycles[i].min() + cycles[i].max()) / 2);
    };

    const auto is_open = [&](Index i) { return i != kNoNode && !cycles[i].assigned(); };
    const auto score = [&](Index i) { return context.activity.score(i); };
    // Nogoods say who is to blame. Without them, a narrow window must count as well.
    const auto blame = [&](Index i) {
      return score(i) / (context.learns_with != nullptr ? 1 : cycles[i].size());
    };
    const auto earliness = [&](Index i) {
      return kNever - cycles[i].min() + 1.0 / cycles[i].size();
    };
    const std::span<const Index> all = context.problem->graph.order();

    if (is_open(context.culprit)) return at_once(context.culprit);
    context.culprit = kNoNode;
    const Index key = best_open(cycles, context.key_nodes, [&](Index i) { return 1 + score(i); });
    if (is_open(key)) return at_once(key);
    if (!in_time_order_) {
      if (const Index i = best_open(cycles, all, blame); is_open(i)) return split(i);
      if (const Index i = heaviest_open_exit(cycles, context.problem->exits); is_open(i))
        return at_once(i);
    }
    if (!probed_) {
      const Index late = probe(cycles, context);
      if (late == kNoNode) return new Decision(*this, kNoNode, 0, context.placer->cycles());
      if (!in_time_order_ && is_open(late)) return split(late);
    }
    return at_once(best_open(cycles, all, earliness));
  }

  const Gecode::Choice* choice(const Gecode::Space& /*home*/,
                               Gecode::Archive& /*archive*/) override {
    throw InternalError("the model's choices are never archived");
  }

  Gecode::ExecStatus commit(Gecode::Space& home, const Gecode::Choice& choice,
                            unsigned alternative) override {
    auto& model = static_cast<Model&>(home);
    const auto& decision = static_cast<const Decision&>(choice);
    probed_ = decision.node == kNoNode;
    if (!probed_) {
      // In place of the decision's opposite, take what the nogood from its failure implies, as a
      // SAT solver does. Then the search ends in a failure that needs no decision, as a proof must.
      if (alternative == 1 && model.context().learns_with != nullptr) return model.heed_nogoods();
      const Literal early = at_most(decision.node, decision.cycle);
      return model.decide(alternative == 0 ? early : early.negated());
    }
    for (Index i = 0; alternative == 0 && i < count_of(decision.schedule); ++i) {
      GECODE_ES_CHECK(model.decide(at_least(i, decision.schedule[i])));
      GECODE_ES_CHECK(model.decide(at_most(i, decision.schedule[i])));
    }
    return Gecode::ES_OK;
  }

  /// This lets Gecode take nogoods from a restart.
  Gecode::NGL* ngl(Gecode::Space& home, const Gecode::Choice& choice,
                   unsigned alternative) const override {
    const auto& decision = static_cast<const Decision&>(choice);
    if (alternative != 0 || decision.node == kNoNode) return nullptr;
    return new (home) Gecode::Int::Branch::LqNGL<IntView>(
        home, static_cast<Model&>(home).cycles[decision.node], decision.cycle);
  }

 private:
  /// The first of the undecided `nodes` with the greatest merit, if that is positive.
  template <class Merit>
  static Index best_open(const Gecode::IntVarArray& cycles, std::span<const Index> nodes,
                         Merit merit) {
    Index best = kNoNode;
    double greatest = 0;
    for (const Index i : nodes) {
      if (cycles[i].assigned() || merit(i) <= greatest) continue;
      greatest = merit(i);
      best = i;
    }
    return best;
  }

  static Index heaviest_open_exit(const Gecode::IntVarArray& cycles, std::span<const Exit> exits) {
    Exit heaviest{kNoNode, 0};
    for (const Exit& exit : exits) {
      if (exit.weight > heaviest.weight && !cycles[exit.node].assigned()) heaviest = exit;
    }
    return heaviest.node;
  }

  /// Places the nodes by their deadlines, and gives the first that leaves its window or breaks a
  /// side constraint, or kNoNode.
  static Index probe(const Gecode::IntVarArray& cycles, Context& context) {
    constexpr std::uint64_t kTicksPerNode = 20;
    const Problem& problem = *context.problem;
    context.slice->budget().charge(kTicksPerNode * problem.size());
    Placer& placer = context.placer ? *context.placer : context.placer.emplace(problem);
    placer.clear(Deadline(&context.slice->budget()));

    // Ties go by the graph's order, so that every node comes after its predecessors.
    std::vector<std::tuple<Cycle, Cycle, Index>> queue;
    queue.reserve(problem.nodes.size());
    for (Index place = 0; place < problem.size(); ++place) {
      const Index i = problem.graph.order()[place];
      if (!cycles[i].assigned() || !placer.put(i, cycles[i].val()))
        queue.emplace_back(cycles[i].max(), cycles[i].min(), place);
    }
    std::ranges::sort(queue);
    for (const auto& [last, first, place] : queue) {
      const Index i = problem.graph.order()[place];
      if (!placer.place(i, first) || !cycles[i].in(placer.cycles()[i])) return i;
    }
    return problem.has_side_constraints() ? side_constraint_breaker(problem, placer.cycles())
                                          : kNoNode;
  }

  bool in_time_order_;
  bool probed_ = false;  // The last decision was a whole schedule, so a probe would repeat it.
};

}  // namespace

void branch_on_conflicts(Model& home) {
  if (!home.failed()) new (home) ConflictBrancher(home, home.context().restarts++ % 2 == 1);
}

}  // namespace supersched::cp
