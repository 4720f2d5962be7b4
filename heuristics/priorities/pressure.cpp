// Integrated prepass scheduling, after Goodman and Hsu (1988): DHASY decides while registers are
// plentiful, and a file that is full prefers what frees its registers. A file with no limit is held
// to the source order's peak, so the schedule needs no more registers than the code that came in.
#include "heuristics/dhasy_priority.hpp"
#include "heuristics/priorities/priorities.hpp"

namespace supersched {
namespace {

class PressureChooser {
 public:
  explicit PressureChooser(const Problem& problem)
      : guard_(problem, true),
        priority_(dhasy_priorities(problem, earliest_cycles(problem), Tails(problem))) {}

  std::optional<Index> operator()(const ListState& state, std::span<const Index> candidates) {
    guard_.follow(state.cycles(), state.now());
    admitted_.clear();
    std::ranges::copy_if(candidates, std::back_inserter(admitted_),
                         [&](Index node) { return guard_.admits(node); });
    if (admitted_.empty() && state.next_change() != kNever) return std::nullopt;
    return best_by(admitted_.empty() ? candidates : admitted_, [&](Index node) {
      return std::pair(-growth_of_full_files(node), priority_[node]);
    });
  }

 private:
  [[nodiscard]] int growth_of_full_files(Index node) const {
    int growth = 0;
    for (Index f = 0; f < count_of(guard_.limits()); ++f) {
      if (guard_.counter().live()[f] >= guard_.limits()[f])
        growth += guard_.counter().growth(node, f);
    }
    return growth;
  }

  RegisterGuard guard_;
  std::vector<Cost> priority_;
  std::vector<Index> admitted_;
};

}  // namespace

Chooser pressure_chooser(const Problem& problem) {
  return problem.values ? PressureChooser(problem) : dhasy_chooser(problem);
}

}  // namespace supersched
