#include "solver/incumbent.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "models/checked.hpp"
#include "models/pipeline_order.hpp"
#include "models/resource_table.hpp"
#include "models/side_constraints.hpp"

namespace supersched {
namespace {

/// For a checked build, which wants to know at once whose schedule is wrong. Only the checker,
/// which shares no code with the solver, lets a schedule out.
bool keeps_rules(const Problem& problem, const Schedule& cycles) {
  std::vector<Index> order(problem.graph.order().begin(), problem.graph.order().end());
  std::ranges::stable_sort(order, {}, [&](Index i) { return cycles[i]; });
  Problem ended = problem;  // In a tree, where a node lands depends on where the segments end.
  for (const Segment& segment : problem.tree.segments) {
    ended.nodes[segment.end].pinned = true;
    ended.nodes[segment.end].release = cycles[segment.end];
  }
  ResourceTable resources(ended);
  for (const Index i : order) {
    const Node& node = problem.nodes[i];
    if (cycles[i] < problem.graph.earliest_after(i, cycles, node.release) ||
        (node.pinned && cycles[i] != node.release) || !resources.fits(i, cycles[i])) {
      return false;
    }
    resources.reserve(i, cycles[i]);
  }
  return problem.has(Rule::kPipeline) ? pipeline_order(problem, cycles).has_value()
                                      : keeps_side_constraints(problem, cycles);
}

}  // namespace

Incumbent::Incumbent(const Problem& problem, Solution known, SolveOptions::Log log,
                     std::optional<Cost> target)
    : problem_(&problem), log_(std::move(log)), target_(target), best_(std::move(known)) {
  if (!best_.schedule.empty() || best_.lower_bound > 0) update(bound_source_ = "an earlier result");
}

bool Incumbent::offer(Schedule schedule, std::string_view source) {
  if (kChecked && !keeps_rules(*problem_, schedule)) {
    throw InternalError(fmt::format("{} gave a schedule that breaks a rule", source));
  }
  const Cost cost = problem_->cost(schedule);
  const std::scoped_lock lock(mutex_);
  if (cost >= best_.cost) return false;
  best_.schedule = std::move(schedule);
  best_.cost = cost;
  update(source);
  return true;
}

void Incumbent::prove(Cost bound, std::string_view source) {
  if (const Schedule& known = problem_->known_schedule;
      kChecked && !known.empty() && bound > problem_->cost(known)) {
    report_cut_off(source);
  }
  const std::scoped_lock lock(mutex_);
  if (bound <= best_.lower_bound) return;
  best_.lower_bound = bound;
  bound_source_ = source;
  update(source);
}

void Incumbent::update(std::string_view source) {
  if (best_.lower_bound > best_.cost) report_cut_off(bound_source_);
  if (best_.proved()) best_.proved_by = source;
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

void Incumbent::raise_exit(Index k, Cycle cycle, std::string_view source) {
  const std::scoped_lock lock(mutex_);
  for (const Schedule* known : {&std::as_const(best_.schedule), &problem_->known_schedule}) {
    if (!known->empty() && (*known)[problem_->exits[k].node] < cycle) report_cut_off(source);
  }
  exit_bounds_.resize(problem_->exits.size());
  exit_bounds_[k] = std::max(exit_bounds_[k], cycle);
}

std::vector<Cycle> Incumbent::exit_bounds() const {
  const std::scoped_lock lock(mutex_);
  return exit_bounds_.empty() ? std::vector<Cycle>(problem_->exits.size()) : exit_bounds_;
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
