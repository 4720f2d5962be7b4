#include "cp/propagators.hpp"

#include <algorithm>

#include "models/checked.hpp"

namespace supersched::cp {
namespace {

using Gecode::Int::IntView;
using Views = Gecode::ViewArray<IntView>;
using BoundsPropagator = Gecode::NaryPropagator<IntView, Gecode::Int::PC_INT_BND>;

constexpr std::uint64_t kTicksToWake = 20;
constexpr std::uint64_t kTicksPerView = 2;

class Filtered : public BoundsPropagator {
 public:
  Filtered(Gecode::Space& home, Views& views, Index filter, Gecode::PropCost cost)
      : BoundsPropagator(home, views), filter_(filter), cost_(cost) {}

  Filtered(Gecode::Space& home, Filtered& other)
      : BoundsPropagator(home, other), filter_(other.filter_), cost_(other.cost_) {}

  Gecode::Actor* copy(Gecode::Space& home) override { return new (home) Filtered(home, *this); }

  [[nodiscard]] Gecode::PropCost cost(const Gecode::Space& /*home*/,
                                      const Gecode::ModEventDelta& /*changes*/) const override {
    return cost_;
  }

  std::size_t dispose(Gecode::Space& home) override {
    BoundsPropagator::dispose(home);
    return sizeof(*this);
  }

  Gecode::ExecStatus propagate(Gecode::Space& home,
                               const Gecode::ModEventDelta& /*changes*/) override {
    auto& model = static_cast<Model&>(home);
    Context& context = model.context();
    // Gecode consults a stop object only between nodes, and one fixed point can take long.
    if (context.slice->budget().exhausted()) return Gecode::ES_FAILED;
    Filter& filter = *context.filters[filter_];
    const Cause cause{Cause::Kind::kFilter, filter_};
    const std::span<Window> windows = context.windows;
    for (int k = 0; k < x.size(); ++k) windows[filter.nodes[k]] = {x[k].min(), x[k].max()};

    const bool had_known = holds_known_schedule(context, filter);
    std::uint64_t ticks = kTicksToWake + kTicksPerView * filter.nodes.size();
    const bool possible = filter.narrow(windows, ticks);
    context.slice->budget().charge(ticks);
    if (!possible && context.slice->budget().exhausted()) return Gecode::ES_FAILED;
    if (had_known && !(possible && holds_known_schedule(context, filter)))
      report_cut_off(filter.name);
    if (!possible) {
      context.note_failure(cause, std::nullopt);
      return Gecode::ES_FAILED;
    }

    for (int k = 0; k < x.size(); ++k) {
      const Index i = filter.nodes[k];
      if (windows[i].first > x[k].min())
        GECODE_ES_CHECK(model.deduce(at_least(i, windows[i].first), cause));
    }
    for (int k = x.size() - 1; k >= 0; --k) {
      const Index i = filter.nodes[k];
      if (windows[i].last < x[k].max())
        GECODE_ES_CHECK(model.deduce(at_most(i, windows[i].last), cause));
    }
    return filter.is_idempotent() ? Gecode::ES_FIX : Gecode::ES_NOFIX;
  }

 private:
  static bool holds_known_schedule(const Context& context, const Filter& filter) {
    const Schedule& known = context.problem->known_schedule;
    return kChecked && !known.empty() && context.problem->cost(known) < context.limit &&
           std::ranges::all_of(filter.nodes, [&](Index i) {
             return context.windows[i].first <= known[i] && known[i] <= context.windows[i].last;
           });
  }

  Index filter_;
  Gecode::PropCost cost_;
};

class AvoidsNogoods : public BoundsPropagator {
 public:
  AvoidsNogoods(Gecode::Space& home, Views& views) : BoundsPropagator(home, views) {}
  AvoidsNogoods(Gecode::Space& home, AvoidsNogoods& other) : BoundsPropagator(home, other) {}

  Gecode::Actor* copy(Gecode::Space& home) override {
    return new (home) AvoidsNogoods(home, *this);
  }

  Gecode::ExecStatus propagate(Gecode::Space& home,
                               const Gecode::ModEventDelta& /*changes*/) override {
    return apply_nogoods(static_cast<Model&>(home));
  }
};

}  // namespace

void filtered(Model& home, std::unique_ptr<Filter> filter, Gecode::PropCost cost) {
  if (home.failed()) return;
  Views views(home, count_of(filter->nodes));
  for (int k = 0; k < views.size(); ++k) views[k] = home.cycles[filter->nodes[k]];
  new (home) Filtered(home, views, count_of(home.context().filters), cost);
  home.context().filters.push_back(std::move(filter));
}

void avoids_nogoods(Model& home) {
  if (home.failed()) return;
  Views views(home, Gecode::IntVarArgs(home.cycles));
  new (home) AvoidsNogoods(home, views);
}

Gecode::ExecStatus apply_nogoods(Model& home) {
  Context& context = home.context();
  const Index applied = context.trail.size();
  std::uint64_t ticks = 0;
  const std::optional<Index> broken = context.nogoods.propagate(context.trail, ticks);
  context.slice->budget().charge(ticks);
  if (broken) {
    context.note_failure({Cause::Kind::kNogood, *broken}, std::nullopt);
    return Gecode::ES_FAILED;
  }
  home.follow_trail(applied);
  return Gecode::ES_FIX;
}

}  // namespace supersched::cp
