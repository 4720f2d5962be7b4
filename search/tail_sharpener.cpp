#include "search/tail_sharpener.hpp"

#include <algorithm>

#include "models/checked.hpp"

namespace supersched {
namespace {

// Each round doubles the lookahead and the slack, and gives a node four times the ticks.
constexpr Cycle kFirstLookahead = 16;
constexpr Cycle kFirstSlack = 4;
constexpr std::uint64_t kFirstTicksForANode = 10'000;
constexpr int kLastRound = 14;
constexpr std::uint64_t kTicksToPassANode = 10;

}  // namespace

bool TailSharpener::is_worth_trying(Index node) const {
  const Problem& problem = ranked_->problem();
  const Cycle through = heads_[ranked_->original_of(node)] + ranked_->tails().to_last_exit()[node];
  return exact_[node] == 0 && problem.graph.successors(node).size() >= fan_out_ &&
         heads_[ranked_->original_of(problem.last_exit())] - through <= kFirstSlack << round_;
}

bool TailSharpener::sharpen(Index node, Slice slice) {
  const Problem& problem = ranked_->problem();
  for (bool grew = false;; grew = true) {
    Cycle tail = ranked_->tails().to_last_exit()[node];
    const SearchStatus status = ask_(node, tail, kFirstLookahead << round_, slice);
    exact_[node] = status == SearchStatus::kFound ? 1 : 0;
    if (status != SearchStatus::kRefuted) return grew;
    if (const Schedule& known = problem.known_schedule;
        kChecked && !known.empty() && known[node] + tail > known[problem.last_exit()]) {
      report_cut_off(kSharpening.name);
    }
    ranked_->raise_tail(node, tail, slice.budget());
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
    slice.budget().charge(kTicksToPassANode);
    if (!is_worth_trying(--next_)) continue;
    const std::uint64_t ticks = std::min(kFirstTicksForANode << 2 * round_, whole_slice);
    grew = sharpen(next_, slice.next(ticks)) || grew;
  }
  return grew;
}

}  // namespace supersched
