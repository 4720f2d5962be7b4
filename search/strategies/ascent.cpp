#include "search/strategies/ascent.hpp"

#include <fmt/format.h>

#include "heuristics/justifier.hpp"

namespace supersched {

std::string_view Ascent::name() const {
  return direction_ == Direction::kForwards ? "cycle search" : "mirror search";
}

std::string Ascent::summary() const {
  return fmt::format("{}: {} nodes", name(), prover_ ? prover_->nodes() : 0);
}

void Ascent::set_up(Budget& budget) {
  if (direction_ == Direction::kForwards) {
    prover_.emplace(refined(), settings(), budget);
  } else {
    mirror_.emplace(refined());
    prover_.emplace(Refined(mirror_->problem(), settings(), budget), settings(), budget);
  }
}

Cost Ascent::to_prover(Cost cost) const {
  const Weight weight = problem().exits.front().weight;
  return mirror_ ? (cost + weight - 1) / weight + mirror_->lag() : cost;
}

Cost Ascent::from_prover(Cost cost) const {
  const Weight weight = problem().exits.front().weight;
  return weight * (mirror_ ? cost - mirror_->lag() : (cost + weight - 1) / weight);
}

bool Ascent::offer_schedule(Budget& budget) {
  Schedule schedule = prover_->schedule();
  if (mirror_) {
    Justifier justifier(problem(), settings().seed);
    schedule = justifier.place_by(mirror_->suggestion(schedule), budget);
    justifier.justify(schedule, budget);
  }
  return incumbent().offer(schedule, name());
}

/// A question with room to spare often has a quick answer, and a better schedule.
bool Ascent::descend(Slice slice) {
  const Weight one_cycle = problem().exits.front().weight;
  bool improved = false;
  while (incumbent().cost_limit() > incumbent().lower_bound() + one_cycle &&
         prover_->find_below(to_prover(incumbent().cost_limit()), slice) ==
             cycles::Answer::kFound &&
         offer_schedule(slice.budget())) {
    improved = true;
  }
  return improved;
}

void Ascent::strengthen(Slice slice) {
  if (settings().uses(Technique::kSharpening)) {
    sharpening_.spend(slice, [&](Slice part) { return prover_->sharpen_tails(part); });
  }
  if (settings().uses(Technique::kEndWaste)) {
    waste_.spend(slice, [&](Slice part) { return prover_->find_end_waste(part); });
  }
  descending_.spend(slice, [&](Slice part) { return descend(part); });
}

bool Ascent::run(Slice slice) {
  if (prover_) {
    strengthen(slice);
  } else {
    const std::uint64_t ticks = slice.left();
    set_up(slice.budget());
    slice = slice.next(ticks);
  }
  for (;;) {
    incumbent().prove(from_prover(prover_->lower_bound()), name());
    if (incumbent().done()) return false;
    const Cost below =
        incumbent().has_target() ? incumbent().cost_limit() : incumbent().lower_bound() + 1;
    const cycles::Answer answer = prover_->find_below(to_prover(below), slice);
    if (answer == cycles::Answer::kUndecided) return true;
    if (answer == cycles::Answer::kFound) {
      offer_schedule(slice.budget());
      return false;
    }
  }
}

}  // namespace supersched
