#include "search/cycles/tail_sharpener.hpp"

#include <algorithm>

namespace supersched::cycles {
namespace {

// Of round 0.
constexpr Cycle kLookahead = 16;
constexpr Cycle kSlack = 4;
constexpr std::uint64_t kTicksForANode = 10'000;
constexpr int kLastRound = 14;

}  // namespace

bool TailSharpener::is_worth_trying(Index node) const {
  const Problem& problem = ranked_->problem();
  const Cycle through = heads_[ranked_->original_of(node)] + ranked_->tails(0)[node];
  return exact_[node] == 0 && problem.graph.successors(node).size() > 1 &&
         heads_[ranked_->original_of(problem.last_exit())] - through <= kSlack << round_;
}

bool TailSharpener::sharpen(Index node, Slice slice) {
  const Weight weight = ranked_->weight_from(0);
  for (bool grew = false;; grew = true) {
    const Cost one_more = Cost{weight} * (ranked_->tails(0)[node] + 1);
    const Answer answer =
        search_->find_below(Frontier(*ranked_, node), one_more, slice, kLookahead << round_);
    exact_[node] = answer == Answer::kFound ? 1 : 0;
    if (answer != Answer::kRefuted) return grew;
    ranked_->raise_tail(0, node, static_cast<Cycle>((search_->proved() + weight - 1) / weight),
                        slice.budget());
  }
}

bool TailSharpener::run(Slice slice) {
  const std::uint64_t whole_slice = slice.left();
  bool grew = false;
  while (!slice.over()) {
    if (next_ == 0) {
      if (round_ == kLastRound) break;
      next_ = ranked_->size();
      ++round_;
    }
    slice.budget().charge(10);
    if (is_worth_trying(--next_))
      grew =
          sharpen(next_, slice.next(std::min(kTicksForANode << 2 * round_, whole_slice))) || grew;
  }
  return grew;
}

}  // namespace supersched::cycles
