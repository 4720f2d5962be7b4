#include "search/cycles/end_waste.hpp"

#include <algorithm>
#include <array>

#include "bounds/dominance.hpp"
#include "bounds/hall_intervals.hpp"
#include "bounds/mirror.hpp"
#include "models/problem_builder.hpp"

namespace supersched::cycles {
namespace {

constexpr Cycle kFirstCycles = 3;
/// Past this horizon, the extra node's work could overflow.
constexpr Cycle kLongestHorizon = 100'000;
/// The extra node's work lasts this many horizons, so that no path or other resource can be longer.
constexpr Cycle kHorizonsOfBallast = 4;
/// A resource is worth the search if its work fills this share of the block.
constexpr double kBusyShare = 0.5;
/// The cycles in question stop growing once they could hold this share of the work.
constexpr double kMostWorkShare = 2.0 / 3;

int work_on(const Problem& problem, Index resource) {
  int work = 0;
  for (const Demand& demand : demands_on(problem, resource))
    work += demand.use.length * demand.use.amount;
  return work;
}

/// The mirror with one more node, which reserves `amount` of the resource from cycle `release`.
BoundedProblem with_ballast(const Problem& mirror, Index resource, int amount, Cycle release) {
  ProblemBuilder builder(mirror);
  for (Index i = 0; i < mirror.size(); ++i) builder.copy(i);
  builder.copy_edges();
  const Index ballast = builder.add(release, std::array{Reservation{resource, 0, 1, amount}});
  builder.add_edge({ballast, mirror.last_exit(), 0});
  return BoundedProblem::as_given(builder.finish(mirror.exits));
}

}  // namespace

/// Can cycles 1 to `cycles` of the mirror leave no more than `idle` slots of the resource idle?
class EndWasteFinder::Question {
 public:
  Question(const BoundedProblem& mirror, const Progress& asked, const Settings& settings,
           Budget& budget)
      : end_(asked.cycles + 1),
        last_cycle_(end_ + kHorizonsOfBallast * mirror.problem.horizon()),
        problem_(with_ballast(
            mirror.problem, asked.resource,
            mirror.problem.capacity[asked.resource] * last_cycle_ - asked.work - asked.idle, end_)),
        ranked_(problem_, budget),
        search_(ranked_, settings) {}

  /// kFound means that it can.
  SearchStatus ask(Slice slice) {
    const SearchStatus status =
        search_.find_below(Frontier(ranked_, problem_.problem), last_cycle_ + 1, slice, end_);
    return status == SearchStatus::kUndecided && !slice.over() ? SearchStatus::kFound : status;
  }

 private:
  Cycle end_;
  Cycle last_cycle_;  // All work would end in this cycle, with just that many slots idle.
  BoundedProblem problem_;
  RankedProblem ranked_;
  DepthFirst search_;
};

EndWasteFinder::EndWasteFinder(const BoundedProblem& bounded, RankedProblem& ranked,
                               const Settings& settings, Budget& budget)
    : ranked_(&ranked), settings_(settings) {
  const Problem& problem = bounded.problem;
  const Mirror mirror(bounded);
  if (mirror.problem().horizon() > kLongestHorizon) return;
  lag_ = mirror.lag();
  const Cycle length = bounded.heads[problem.last_exit()];
  for (Index resource = 0; resource < problem.resource_count(); ++resource) {
    const int work = work_on(problem, resource);
    const bool busy = work >= kBusyShare * problem.capacity[resource] * length;
    // The mirror leaves some reservations out, and would count those as waste.
    if (busy && work == work_on(mirror.problem(), resource)) {
      resources_.push_back({resource, work, lag_ + kFirstCycles, 0});
    }
  }
  if (resources_.empty()) return;
  mirror_ = with_dominance(BoundedProblem(mirror.problem(), settings, budget), settings, budget);
  settings_ = settings.share(resources_.size());
}

EndWasteFinder::~EndWasteFinder() = default;

bool EndWasteFinder::is_finished(const Progress& progress) const {
  const int most_work =
      mirror_->problem.capacity[progress.resource] * progress.cycles - progress.idle;
  return most_work > kMostWorkShare * progress.work;
}

bool EndWasteFinder::advance(Progress& progress, Slice slice) {
  auto& [resource, work, cycles, idle, question] = progress;
  const int capacity = mirror_->problem.capacity[resource];
  bool found = false;
  while (!slice.over() && !is_finished(progress)) {
    if (!question)
      question = std::make_unique<Question>(*mirror_, progress, settings_, slice.budget());
    const SearchStatus status = question->ask(slice);
    if (status == SearchStatus::kUndecided) break;
    question.reset();
    if (status == SearchStatus::kFound) {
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
