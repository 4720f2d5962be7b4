#include "search/cycles/prover.hpp"

#include "cp/dominance.hpp"
#include "search/cycles/applicability.hpp"

namespace supersched::cycles {
Prover::Prover(const Refined& refined, const Settings& settings, Budget& budget)
    : settings_(settings),
      refined_(with_dominance(refined, settings, budget)),
      ranked_(refined_.problem, refined_.heads, refined_.tails, budget),
      search_(ranked_, settings),
      sharpener_(ranked_, search_, refined_.heads),
      lower_bound_(refined_.problem.cost(refined_.heads)) {}

Frontier Prover::root() const {
  Frontier frontier(ranked_, refined_.problem);
  for (Index k = frontier.open_exit(); k < ranked_.exit_count(); ++k) {
    const Index node = refined_.problem.exits[k].node;
    frontier.delay(ranked_.rank_of(node), refined_.heads[node]);
  }
  return frontier;
}

void Prover::raise_exit(Index exit, Cycle cycle) {
  const std::vector<Exit>& exits = refined_.problem.exits;
  for (Index k = exit; k < count_of(exits); ++k) {
    Cycle& head = refined_.heads[exits[k].node];
    head = std::max(head, cycle + refined_.tails.to_exit(k)[exits[exit].node]);
  }
  lower_bound_ = std::max(lower_bound_, refined_.problem.cost(refined_.heads));
}

bool Prover::find_end_waste(Slice slice) {
  if (!waste_finder_) waste_finder_.emplace(refined_, ranked_, settings_.share(4), slice.budget());
  return waste_finder_->run(slice);
}

Answer Prover::find_below(Cost cost, Slice slice) {
  if (cost <= lower_bound_) return Answer::kRefuted;
  const Answer answer = search_.find_below(root(), cost, slice);
  if (answer == Answer::kRefuted) lower_bound_ = search_.proved();
  return answer;
}

Schedule Prover::schedule() const {
  Schedule schedule = pinned_cycles(refined_.problem);
  search_.write_completion(schedule);
  return schedule;
}

}  // namespace supersched::cycles
