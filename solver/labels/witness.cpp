#include "solver/labels/witness.hpp"

#include <algorithm>
#include <utility>

#include "models/pipeline_order.hpp"

namespace supersched {
namespace {

std::vector<Index> issue_order(const ListState& state, const Schedule& cycles, Choice first) {
  if (!state.problem().pipeline)
    return {state.problem().graph.order().begin(), state.problem().graph.order().end()};
  Problem pinned = state.problem();
  pinned.pin(first ? partial_after(state, first) : state.partial());
  return pipeline_order(pinned, cycles).value();
}

}  // namespace

Partial partial_after(const ListState& state, Choice choice) {
  Partial partial = state.partial();
  if (choice) {
    partial.cycles[*choice] = partial.from;
    if (state.problem().pipeline) partial.order.push_back(*choice);
  } else {
    ++partial.from;
  }
  return partial;
}

Witness::Witness(const ListState& state, Schedule schedule, Budget& budget, Choice held)
    : problem_(&state.problem()), cycles_(std::move(schedule)), resources_(*problem_) {
  if (!can_move_) {
    list_pending(state, issue_order(state, cycles_, held));
    return;
  }
  for (Index i = 0; i < problem_->size(); ++i) resources_.reserve(i, cycles_[i]);
  list_pending(state, problem_->graph.order());
  delay_all(cycles_[problem_->last_exit()], held, budget);
  sort_pending();
  moves_.clear();
}

void Witness::list_pending(const ListState& state, std::span<const Index> order) {
  std::vector<char> fixed(problem_->size());
  for (const Exit& exit : problem_->exits) fixed[exit.node] = static_cast<char>(exit.weight > 0);
  fixed[problem_->last_exit()] = 1;
  pending_.reserve(order.size());
  for (Index rank = count_of(order) - 1; rank >= 0; --rank) {
    const Index i = order[rank];
    const bool is_chosen =
        problem_->pipeline ? problem_->is_real(i) : i < problem_->instruction_count;
    if (is_chosen && state.cycles()[i] == kUnscheduled)
      pending_.push_back({i, rank, fixed[i] == 0});
  }
  std::ranges::sort(pending_,
                    [this](const Entry& a, const Entry& b) { return issues_later(a, b); });
}

bool Witness::allows_at_once(const ListState& state, Choice choice) {
  if (!choice) return idle_in(state.now());
  const bool allowed = bring_forward(*choice, state.now(), nullptr);
  undo();
  return allowed;
}

bool Witness::allows(const ListState& state, Choice choice, Budget& budget) {
  if (!choice) return idle_in(state.now());
  const bool allowed = bring_forward(*choice, state.now(), &budget);
  undo();
  return allowed;
}

bool Witness::take(const ListState& state, Choice choice, Budget& budget) {
  if (!choice) return idle_in(state.now());
  const Cycle vacated = cycles_[*choice];
  if (!bring_forward(*choice, state.now(), &budget)) return false;
  const auto is_chosen = [&](const Entry& entry) { return entry.node == *choice; };
  pending_.erase(std::find_if(pending_.rbegin(), pending_.rend(), is_chosen).base() - 1);
  if (moves_.size() > 1) sort_pending();
  if (vacated > state.now() && !budget.exhausted()) {
    moves_.clear();
    delay_all(vacated + problem_->kind_of(*choice).occupancy - 1, std::nullopt, budget);
    if (!moves_.empty()) sort_pending();
  }
  moves_.clear();
  return true;
}

bool Witness::idle_in(Cycle cycle) const { return cycles_[pending_.back().node] > cycle; }

/// Without a budget it tries only what takes no sweep. If it fails, undo() must follow.
bool Witness::bring_forward(Index node, Cycle now, Budget* budget) {
  const Cycle vacated = cycles_[node];
  if (!can_move_) return vacated == now && (!problem_->pipeline || pending_.back().node == node);
  if (vacated == now) return true;
  if (swap_forward(node, now)) return true;
  lift(node);
  if (!resources_.fits(node, now)) {
    if (budget == nullptr) return false;
    delay_all(vacated + problem_->kind_of(node).occupancy - 1, node, *budget);
    if (!resources_.fits(node, now)) return false;
  }
  place(node, now);
  return true;
}

bool Witness::swap_forward(Index node, Cycle now) {
  const Cycle vacated = cycles_[node];
  for (auto entry = pending_.rbegin(); cycles_[entry->node] == now; ++entry) {
    const Index other = entry->node;
    if (entry->movable && problem_->nodes[other].kind == problem_->nodes[node].kind &&
        deadline(other) >= vacated) {
      lift(node);
      lift(other);
      place(node, now);
      place(other, vacated);
      return true;
    }
  }
  return false;
}

/// Moves each instruction before `until` to its last possible cycle up to there, the last first.
void Witness::delay_all(Cycle until, Choice except, Budget& budget) {
  // Above its ceiling a kind was found not to fit, so the sweep takes linear time.
  ceilings_.assign(problem_->kinds.size(), until);
  std::uint64_t ticks = 0;
  const auto in_range = std::find_if(pending_.rbegin(), pending_.rend(), [&](const Entry& entry) {
    return entry.node != except && cycles_[entry.node] >= until;
  });
  for (const Entry& entry : std::span(in_range.base(), pending_.end())) {
    const Index node = entry.node;
    const Cycle from = cycles_[node];
    Cycle& ceiling = ceilings_[problem_->nodes[node].kind];
    ticks += 2;
    if (!entry.movable || node == except || ceiling <= from) continue;
    const Cycle first_tried = std::min(ceiling, deadline(node));
    if (first_tried == from) continue;
    lift(node);
    const Cycle cycle = resources_.last_fit(node, first_tried);
    place(node, cycle);
    if (cycle == from) moves_.pop_back();
    if (first_tried == ceiling) ceiling = cycle;
    ticks += first_tried - cycle + 4;
  }
  budget.charge(ticks);
}

void Witness::lift(Index node) {
  moves_.push_back({node, cycles_[node]});
  resources_.release(node, std::exchange(cycles_[node], kUnscheduled));
}

void Witness::place(Index node, Cycle cycle) {
  cycles_[node] = cycle;
  resources_.reserve(node, cycle);
}

void Witness::undo() {
  for (const auto [node, from] : moves_) {
    if (cycles_[node] != kUnscheduled) resources_.release(node, cycles_[node]);
    place(node, from);
  }
  moves_.clear();
}

bool Witness::issues_later(const Entry& a, const Entry& b) const {
  return std::pair(cycles_[a.node], a.rank) > std::pair(cycles_[b.node], b.rank);
}

void Witness::sort_pending() {
  const auto later = [this](const Entry& a, const Entry& b) { return issues_later(a, b); };
  // An insertion sort, since few entries are out of place.
  for (auto entry = pending_.begin(); entry != pending_.end(); ++entry) {
    if (entry != pending_.begin() && later(*entry, *(entry - 1))) {
      std::rotate(std::upper_bound(pending_.begin(), entry, *entry, later), entry, entry + 1);
    }
  }
}

}  // namespace supersched
