#include "heuristics/priorities/exit_outlook.hpp"

#include <algorithm>
#include <utility>

#include "heuristics/priorities/first_exits.hpp"

namespace supersched {

ExitOutlook::ExitOutlook(const Problem& problem)
    : problem_(&problem),
      tails_(problem),
      first_(first_exits(problem)),
      by_kind_((problem.exits.size() + 1) * problem.kinds.size()) {
  for (const Kind& kind : problem.kinds) {
    Resources& used = used_by_kind_.emplace_back();
    for (const Reservation& use : problem.reservations_of(kind)) used.set(use.resource);
  }
  restart();
}

void ExitOutlook::restart() {
  now_ = 0;
  seen_.assign(problem_->size(), kUnscheduled);
  late_.assign(problem_->size(), 0);
  due_.assign(exit_count(), 0);
  needed_.assign(problem_->exits.size() * problem_->resource_count(), 0);
  for (Index i = 0; i < problem_->size(); ++i) count(i, 1);
}

void ExitOutlook::move_to(const ListState& state) {
  // In a tree the resource bounds can fall, since each path issues on resources of its own.
  if (problem_->has(Rule::kTree) || !follow(state)) {
    restart();
    follow(state);
  }
  delay_by_resources(state.resources());
  for (const Index i : state.available()) delay_by_path(i, std::max(now_, state.earliest(i)));
  find_short_resources();
  sum_resource_help();
}

/// False if the state does not come after the last one.
bool ExitOutlook::follow(const ListState& state) {
  const Cycle before = std::exchange(now_, state.now());
  if (now_ < before) return false;
  for (Index i = 0; i < problem_->size(); ++i) {
    const Cycle cycle = state.cycles()[i];
    if (cycle == seen_[i]) continue;
    if (seen_[i] != kUnscheduled || cycle < before) return false;
    seen_[i] = cycle;
    count(i, -1);
    delay_by_path(i, cycle);
  }
  return true;
}

void ExitOutlook::count(Index node, int sign) {
  for (const Reservation& use : problem_->reservations_of(node)) {
    if (use.offset > 0) continue;  // It may lie beyond the exit.
    needed_[use.resource * exit_count() + first_[node]] += sign * use.amount;
  }
}

void ExitOutlook::delay_by_resources(const ResourceTable& resources) {
  for (Index r = 0; r < problem_->resource_count(); ++r) {
    const std::int64_t capacity = problem_->capacity[r];
    const int taken = resources.taken(r, now_);
    int needed = 0;
    for (Index k = 0; k < exit_count(); ++k) {
      needed += needed_[r * exit_count() + k];
      if (needed > 0 && needed + taken > (due_[k] - now_ + 1) * capacity) {
        due_[k] = now_ + (needed + taken - 1) / problem_->capacity[r];
      }
    }
  }
}

void ExitOutlook::find_short_resources() {
  short_.assign(exit_count(), {});
  for (Index r = 0; r < problem_->resource_count(); ++r) {
    const std::int64_t capacity = problem_->capacity[r];
    int needed = 0;
    for (Index k = 0; k < exit_count(); ++k) {
      needed += needed_[r * exit_count() + k];
      if (needed > 0 && needed > (due_[k] - now_) * capacity) short_[k].set(r);
    }
  }
}

void ExitOutlook::delay_by_path(Index node, Cycle cycle) {
  if (cycle < late_[node]) return;
  late_[node] = kNever;
  for (Index k = first_[node]; k < exit_count(); ++k) {
    const Cycle tail = tails_.to_exit(k)[node];
    due_[k] = std::max(due_[k], cycle + tail);
    late_[node] = std::min(late_[node], due_[k] - tail);
  }
}

void ExitOutlook::sum_resource_help() {
  const Index kinds = count_of(problem_->kinds);
  for (Index k = exit_count() - 1; k >= 0; --k) {
    for (Index kind = 0; kind < kinds; ++kind) {
      Help& help = by_kind_[k * kinds + kind] = by_kind_[(k + 1) * kinds + kind];
      if (short_of(kind, k)) help.add(problem_->exits[k]);
    }
  }
}

Help ExitOutlook::help(Index node) const {
  Help help = by_kind_[first_[node] * count_of(problem_->kinds) + problem_->nodes[node].kind];
  if (late_[node] > now_) return help;
  for (Index k = first_[node]; k < exit_count(); ++k) {
    if (critical(node, k) && !short_of(problem_->nodes[node].kind, k)) help.add(problem_->exits[k]);
  }
  return help;
}

}  // namespace supersched
