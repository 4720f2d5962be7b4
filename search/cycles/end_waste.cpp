#include "search/cycles/end_waste.hpp"

#include <algorithm>

#include "bounds/hall_intervals.hpp"
#include "cp/dominance.hpp"
#include "cp/mirror.hpp"

namespace supersched::cycles {
namespace {

constexpr Cycle kFirstCycles = 3;
/// Past this horizon, the extra node's work could overflow.
constexpr Cycle kLongestHorizon = 100'000;

int work_on(const Problem& problem, Index resource) {
  int work = 0;
  for (const Demand& demand : demands_on(problem, resource))
    work += demand.use.length * demand.use.amount;
  return work;
}

/// The mirror with one more node, which reserves `amount` of the resource from cycle `release`.
Problem with_ballast(const Problem& mirror, Index resource, int amount, Cycle release) {
  Problem problem = mirror;
  std::vector<Edge> edges = {{mirror.size(), mirror.last_exit(), 0}};
  for (Index i = 0; i < mirror.size(); ++i) {
    for (const Arc& arc : mirror.graph.successors(i)) edges.push_back({i, arc.node, arc.latency});
  }
  problem.reservations.push_back({resource, 0, 1, amount});
  problem.kinds.push_back({resource, 1, false, count_of(mirror.reservations), 1});
  problem.nodes.push_back(
      {.kind = count_of(mirror.kinds), .latency = 0, .release = release, .pinned = false});
  problem.graph = Graph(problem.size(), edges);
  return problem;
}

}  // namespace

/// Can cycles 1 to `cycles` of the mirror leave no more than `idle` slots of the resource idle?
class EndWasteFinder::Question {
 public:
  Question(const Refined& mirror, const Progress& asked, const Settings& settings, Budget& budget)
      : end_(asked.cycles + 1),
        last_cycle_(end_ + 4 * mirror.problem.horizon()),
        problem_(with_ballast(
            mirror.problem, asked.resource,
            mirror.problem.capacity[asked.resource] * last_cycle_ - asked.work - asked.idle, end_)),
        ranked_(problem_, earliest_cycles(problem_), Tails(problem_), budget),
        search_(ranked_, settings) {}

  /// kFound means that it can.
  Answer ask(Slice slice) {
    const Answer answer =
        search_.find_below(Frontier(ranked_, problem_), last_cycle_ + 1, slice, end_);
    return answer == Answer::kUndecided && !slice.over() ? Answer::kFound : answer;
  }

 private:
  Cycle end_;
  Cycle last_cycle_;  // In which all work would end, with just that many slots idle.
  Problem problem_;
  RankedProblem ranked_;
  DepthFirst search_;
};

EndWasteFinder::EndWasteFinder(const Refined& refined, RankedProblem& ranked,
                               const Settings& settings, Budget& budget)
    : ranked_(&ranked), settings_(settings) {
  const Problem& problem = refined.problem;
  const Mirror mirror(refined);
  if (mirror.problem().horizon() > kLongestHorizon) return;
  lag_ = mirror.lag();
  const Cycle length = refined.heads[problem.last_exit()];
  for (Index resource = 0; resource < problem.resource_count(); ++resource) {
    const int work = work_on(problem, resource);
    const bool busy = 2 * work >= problem.capacity[resource] * length;
    // The mirror leaves some reservations out, and would count those as waste.
    if (busy && work == work_on(mirror.problem(), resource)) {
      resources_.push_back({resource, work, lag_ + kFirstCycles, 0});
    }
  }
  if (resources_.empty()) return;
  mirror_ = with_dominance(Refined(mirror.problem(), settings, budget), settings, budget);
  settings_ = settings.share(resources_.size());
}

EndWasteFinder::~EndWasteFinder() = default;

bool EndWasteFinder::is_finished(const Progress& progress) const {
  const int most_work =
      mirror_->problem.capacity[progress.resource] * progress.cycles - progress.idle;
  return 3 * most_work > 2 * progress.work;
}

bool EndWasteFinder::advance(Progress& progress, Slice slice) {
  auto& [resource, work, cycles, idle, question] = progress;
  const int capacity = mirror_->problem.capacity[resource];
  bool found = false;
  while (!slice.over() && !is_finished(progress)) {
    if (!question)
      question = std::make_unique<Question>(*mirror_, progress, settings_, slice.budget());
    const Answer answer = question->ask(slice);
    if (answer == Answer::kUndecided) break;
    question.reset();
    if (answer == Answer::kFound) {
      cycles += cycles / 2;
      continue;
    }
    ++idle;
    // The mirror's cycles before `lag_` are those after the exit.
    const EndWaste waste{.work = capacity * cycles - idle, .idle = idle - capacity * (lag_ - 1)};
    found = ranked_->raise_end_waste(resource, waste, slice.budget()) || found;
  }
  return found;
}

bool EndWasteFinder::run(Slice slice) {
  bool found = false;
  for (std::size_t k = 0; k < resources_.size(); ++k) {
    found = advance(resources_[k], slice.first(slice.left() / (resources_.size() - k))) || found;
  }
  return found;
}

}  // namespace supersched::cycles
