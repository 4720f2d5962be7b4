#include "cp/incumbent.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace supersched {

Incumbent::Incumbent(const Problem& problem, Solution known, SolveOptions::Log log,
                     std::optional<Cost> target)
    : problem_(&problem), log_(std::move(log)), target_(target), best_(std::move(known)) {
  if (!best_.schedule.empty() || best_.lower_bound > 0) update("earlier result");
}

bool Incumbent::offer(Schedule schedule, std::string_view source) {
  const Cost cost = problem_->cost(schedule);
  const std::scoped_lock lock(mutex_);
  if (cost >= best_.cost) return false;
  best_.schedule = std::move(schedule);
  best_.cost = cost;
  update(source);
  return true;
}

void Incumbent::prove(Cost bound, std::string_view source) {
  const std::scoped_lock lock(mutex_);
  bound = std::min(bound, best_.cost);
  if (bound <= best_.lower_bound) return;
  best_.lower_bound = bound;
  update(source);
}

void Incumbent::update(std::string_view source) {
  done_.store(
      best_.proved() || (target_ && (best_.cost <= *target_ || best_.lower_bound > *target_)),
      std::memory_order_release);
  if (!logs()) return;
  const auto shown = [&](Cost cost) {
    return cost == kInfiniteCost ? "none" : fmt::format("{:.6f}", problem_->in_cycles(cost));
  };
  log(fmt::format("{}: cost {}, bound {}", source, shown(best_.cost), shown(best_.lower_bound)));
}

Cost Incumbent::cost_limit() const {
  const std::scoped_lock lock(mutex_);
  return target_ ? std::min(best_.cost, *target_ + 1) : best_.cost;
}

void Incumbent::raise_exit_floor(Index exit, Cycle cycle) {
  const std::scoped_lock lock(mutex_);
  exit_floors_.resize(problem_->exits.size());
  exit_floors_[exit] = std::max(exit_floors_[exit], cycle);
}

std::vector<Cycle> Incumbent::exit_floors() const {
  const std::scoped_lock lock(mutex_);
  return exit_floors_.empty() ? std::vector<Cycle>(problem_->exits.size()) : exit_floors_;
}

Cost Incumbent::best_cost() const {
  const std::scoped_lock lock(mutex_);
  return best_.cost;
}

Cost Incumbent::lower_bound() const {
  const std::scoped_lock lock(mutex_);
  return best_.lower_bound;
}

Solution Incumbent::solution() const {
  const std::scoped_lock lock(mutex_);
  return best_;
}

void Incumbent::log(std::string_view line) const {
  if (logs()) log_(line);
}

}  // namespace supersched
