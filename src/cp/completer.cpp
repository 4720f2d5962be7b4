// Most questions go to one search whose nogoods all of them share. That search can have no
// dominance edges, which hold only from the state that they were derived for. So a question that it
// does not decide quickly goes to the whole solver, with the state as its pins.
#include "supersched/cp/completer.hpp"

#include "supersched/cp/cycles/applicability.hpp"
#include "supersched/cp/cycles/depth_first.hpp"
#include "supersched/cp/first_schedules.hpp"
#include "supersched/cp/knob.hpp"
#include "supersched/cp/pipeline/search.hpp"
#include "supersched/cp/stages.hpp"

namespace supersched {
namespace {

class SharedSearch {
 public:
  SharedSearch(const Refined& refined, const Settings& settings, Budget& budget)
      : ranked_(refined.problem, refined.heads, refined.tails, budget),
        search_(ranked_, settings) {}

  void improve(const Problem& pinned, Incumbent& incumbent, Slice slice) {
    constexpr std::string_view kSource = "shared search";
    const cycles::Frontier root(ranked_, pinned);
    while (!incumbent.done()) {
      const cycles::Answer answer = search_.find_below(root, incumbent.cost_limit(), slice);
      if (answer == cycles::Answer::kUndecided) return;
      if (answer == cycles::Answer::kRefuted) return incumbent.prove(search_.proved(), kSource);
      Schedule schedule = cycles::pinned_cycles(pinned);
      search_.write_completion(schedule);
      incumbent.offer(schedule, kSource);
    }
  }

 private:
  cycles::RankedProblem ranked_;
  cycles::DepthFirst search_;
};

}  // namespace

struct Completer::State {
  const Problem& problem;
  Settings settings;
  std::optional<Problem> pinned{};
  std::optional<SharedSearch> shared{};
  std::optional<pipeline::Search> orders{};

  Solution complete(const Partial& partial, Budget& budget, Solution known,
                    std::optional<Cost> target) {
    if (!pinned) pinned = problem;
    pinned->pin(partial);
    if (!target) settle_quickly(*pinned, known, budget);
    if (known.proved()) return known;

    Incumbent incumbent(*pinned, std::move(known), {}, target);
    if (problem.pipeline) {
      if (!orders) orders.emplace(Refined(problem, settings, budget), settings);
      orders->improve(*pinned, incumbent, budget);
      return incumbent.solution();
    }
    if (cycles::takes_block(*pinned) && cycles::pins_are_past(*pinned)) {
      if (!shared) shared.emplace(Refined(problem, settings, budget), settings, budget);
      // About what setting up the whole solver would cost.
      static const int k = knob("SHARED", 20);
      const auto size = static_cast<std::uint64_t>(problem.size());
      shared->improve(*pinned, incumbent, Slice(budget).first(k * (size + 50) * (size + 50)));
    }
    refine_and_search(*pinned, incumbent, settings, 1, budget);
    return incumbent.solution();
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
