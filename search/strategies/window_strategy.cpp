#include "search/strategies/window_strategy.hpp"

#include <fmt/format.h>

#include "cp/dominance.hpp"
#include "cp/windows/rules.hpp"
#include "cp/windows/window_search.hpp"

namespace supersched {

struct WindowStrategy::State {
  State(Refined ordered, Incumbent& incumbent, Budget& budget)
      : refined(std::move(ordered)),
        context{refined.problem, budget},
        model(context, refined.heads, incumbent.cost_limit()),
        search(model, incumbent) {
    rules.post_latencies_and_cost(model, refined.tails);
    rules.post_resources(model);
  }

  Refined refined;
  windows::Context context;
  windows::Rules rules;
  windows::Model model;
  windows::WindowSearch search;
};

WindowStrategy::WindowStrategy(const Refined& refined, Incumbent& incumbent,
                               const Settings& settings)
    : Strategy(refined, incumbent, settings) {}

WindowStrategy::~WindowStrategy() = default;

std::string WindowStrategy::summary() const {
  return fmt::format("window search: {} nodes", state_ ? state_->search.nodes() : 0);
}

bool WindowStrategy::run(Slice slice) {
  if (!state_) {
    state_ = std::make_unique<State>(with_dominance(refined(), settings(), slice.budget()),
                                     incumbent(), slice.budget());
  }
  const std::vector<Cycle> floors = incumbent().exit_floors();
  for (Index k = 0; k < count_of(floors); ++k) {
    Gecode::rel(state_->model, state_->model.cycles[problem().exits[k].node], Gecode::IRT_GQ,
                floors[k]);
  }
  state_->search.run(slice);
  return true;
}

}  // namespace supersched
