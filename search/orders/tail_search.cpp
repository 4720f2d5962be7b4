#include "search/orders/tail_search.hpp"

namespace supersched::pipeline {

void TailSearch::lengthen(Index node, Slice slice) {
  const Index last = ranked_->exit_count() - 1;
  const Weight weight = ranked_->weight_from(last);
  const Prefix alone(*facts_, ranked_->closure(node));
  while (alone.open_exit() == last && weight > 0) {
    // The node issues in cycle 1.
    const Cost one_more = Cost{weight} * (ranked_->tails(last)[node] + 2);
    const Answer answer = search_->find_below(alone, 1, one_more, slice);
    if (answer == Answer::kUndecided) return;
    if (answer == Answer::kFound) break;
    const auto cycle = static_cast<Cycle>((search_->proved() + weight - 1) / weight);
    ranked_->raise_tail(last, node, cycle - 1, slice.budget());
  }
  exact_[node] = 1;
}

void TailSearch::run(Slice slice) {
  constexpr std::uint64_t kParts = 4;  // One hard node must leave something for the others.
  for (Index node = ranked_->size() - 1; node >= 0 && !slice.over(); --node) {
    if (exact_[node] == 0 && facts_->problem.is_real(node)) {
      lengthen(node, slice.first(slice.left() / kParts));
    }
  }
}

}  // namespace supersched::pipeline
