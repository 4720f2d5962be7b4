// Most questions go to one search whose nogoods all of them share. That search can have no
// dominance edges, which hold only from the state that they were derived for. So a question that it
// does not decide quickly goes to the whole solver, with the state as its pins.
#include "solver/completer.hpp"

#include "cp/first_schedules.hpp"
#include "search/cycles/applicability.hpp"
#include "search/cycles/plain_search.hpp"
#include "search/orders/search.hpp"
#include "solver/stages.hpp"

namespace supersched {
struct Completer::State {
  const Problem& problem;
  Settings settings;
  std::optional<Problem> pinned{};
  std::optional<cycles::PlainSearch> shared{};
  std::optional<pipeline::Search> orders{};

  Solution complete(const Partial& partial, Budget& budget, Solution known,
                    std::optional<Cost> target) {
    if (!pinned) pinned = problem;
    pinned->pin(partial);
    Incumbent incumbent(*pinned, std::move(known), {}, target);
    if (!target) settle_quickly(*pinned, incumbent, budget);
    if (incumbent.done()) return std::move(incumbent).take();
    if (problem.pipeline) {
      if (!orders) orders.emplace(Refined(problem, settings, budget), settings);
      orders->improve(*pinned, incumbent, budget);
      return std::move(incumbent).take();
    }
    if (cycles::takes_block(*pinned) && cycles::pins_are_past(*pinned)) {
      if (!shared) shared.emplace(Refined(problem, settings, budget), settings, budget);
      // About what setting up the whole solver would cost.
      const auto size = static_cast<std::uint64_t>(problem.size());
      shared->improve(*pinned, incumbent, Slice(budget).first(20 * (size + 50) * (size + 50)));
    }
    if (!incumbent.done()) run_stages(*pinned, incumbent, settings, 1, budget);
    return std::move(incumbent).take();
  }
};

Completer::Completer(const Problem& problem, const SolveOptions& options)
    : state_(new State{problem, Settings(options).share(2)}) {}

Completer::~Completer() = default;

Solution Completer::best(const Partial& partial, Budget& budget, Solution known) {
  return state_->complete(partial, budget, std::move(known), std::nullopt);
}

Solution Completer::reach(const Partial& partial, Cost target, Budget& budget) {
  return state_->complete(partial, budget, {}, target);
}

}  // namespace supersched
