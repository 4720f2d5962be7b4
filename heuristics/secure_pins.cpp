// Squeaky-wheel search (Joslin and Clements): place the most urgent instruction first, and after
// each failure make the one that missed its deadline more urgent.
#include "heuristics/secure_pins.hpp"

#include <algorithm>
#include <random>
#include <ranges>

#include "bounds/critical_path.hpp"
#include "heuristics/list_state.hpp"
#include "heuristics/placer.hpp"

namespace supersched {
namespace {

constexpr int kPinAttempts = 200;
/// Every so many attempts, what was learned is replaced by chance.
constexpr int kAttemptsPerRestart = 20;

class PinSearch {
 public:
  PinSearch(const Problem& problem, std::vector<Cycle> deadlines)
      : problem_(&problem), deadlines_(std::move(deadlines)), placer_(problem) {
    for (const Index i : problem.graph.order()) {
      if (deadlines_[i] < kNever / 2) awaited_.push_back(i);
    }
    urgency_.assign(deadlines_.begin(), deadlines_.end());
  }

  std::optional<Problem> run(Deadline deadline) {
    for (int attempt = 1; attempt <= kPinAttempts; ++attempt) {
      if (deadline.passes_after(problem_->horizon() + problem_->graph.edge_count())) break;
      placer_.clear(deadline);
      const std::optional<Index> late = first_late();
      if (!late) return pinned_as_placed();
      urgency_[*late] -= (1 + fraction()) * (placer_.cycles()[*late] - deadlines_[*late]);
      if (attempt % kAttemptsPerRestart == 0) shuffle();
    }
    return std::nullopt;
  }

 private:
  double fraction() { return static_cast<double>(random_()) / std::minstd_rand::modulus; }

  void shuffle() {
    for (const Index i : awaited_) urgency_[i] = deadlines_[i] * fraction();
  }

  std::optional<Index> first_late() {
    for (const Index i : std::views::reverse(awaited_)) {
      for (const Arc& arc : problem_->graph.predecessors(i)) {
        urgency_[arc.node] = std::min(urgency_[arc.node], urgency_[i]);
      }
    }
    std::vector<Index> order = awaited_;
    std::ranges::stable_sort(order, {}, [&](Index i) { return urgency_[i]; });
    for (const Index i : order) {
      if (!placer_.place(i) || placer_.cycles()[i] > deadlines_[i]) return i;
    }
    return std::nullopt;
  }

  [[nodiscard]] Problem pinned_as_placed() const {
    Partial partial{problem_->from, Schedule(problem_->size(), kUnscheduled)};
    for (const Index i : awaited_) partial.cycles[i] = placer_.cycles()[i];
    Problem secured = *problem_;
    secured.pin(partial);
    return secured;
  }

  const Problem* problem_;
  std::vector<Cycle> deadlines_;
  std::vector<Index> awaited_;   // The pins and all that comes before one, in the graph's order.
  std::vector<double> urgency_;  // The lowest goes first.
  Placer placer_;
  std::minstd_rand random_{1};  // The same input gives the same schedule.
};

}  // namespace

std::optional<Problem> secure_pins(const Problem& problem, Deadline deadline) {
  if (!kSecuringPins.applies_to(problem)) return std::nullopt;
  std::vector<Cycle> deadlines = latest_cycles(problem);
  const bool paths_fit = std::ranges::equal(earliest_cycles(problem), deadlines, std::less_equal{});
  if (!paths_fit || ListState(problem).stuck()) return std::nullopt;
  return PinSearch(problem, std::move(deadlines)).run(deadline);
}

}  // namespace supersched
