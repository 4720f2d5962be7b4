#include "search/strategies/descent.hpp"

#include <fmt/format.h>

namespace supersched {
namespace {

constexpr std::string_view kDescent = "cycle search";

}  // namespace

std::string Descent::summary() const {
  return fmt::format("{}: {} nodes", kDescent, prover_ ? prover_->nodes() : 0);
}

void Descent::close_gap(int parts, Slice slice) {
  while (!incumbent().done()) {
    const Cost bound = incumbent().lower_bound();
    const Cost below = bound + (incumbent().cost_limit() - bound + parts - 1) / parts;
    const cycles::Answer answer = prover_->find_below(below, slice);
    if (answer == cycles::Answer::kUndecided) return;
    if (answer == cycles::Answer::kFound) {
      incumbent().offer(prover_->schedule(), kDescent);
    } else {
      incumbent().prove(prover_->lower_bound(), kDescent);
    }
  }
}

bool Descent::run(Slice slice) {
  const bool first = !prover_;
  if (first) {
    const std::uint64_t ticks = slice.left();
    prover_.emplace(refined(), settings(), slice.budget());
    slice = slice.next(ticks);
  }
  const std::vector<Cycle> floors = incumbent().exit_floors();
  for (Index k = 0; k < count_of(floors); ++k) prover_->raise_exit(k, floors[k]);
  incumbent().prove(prover_->lower_bound(), kDescent);
  if (!first) close_gap(4, slice.first(slice.left() / 4));
  close_gap(1, slice);
  return true;
}

}  // namespace supersched
